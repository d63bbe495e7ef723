/* Takes a coroutine that is not running apart, and puts it together. Places on its stack count from the bottom. */
#include "inside.h"

/* The same as `Frame` in src/heap/record.rs. */
typedef struct Frame {
  lua_KFunction continuation;
  lua_KContext context;
  int function;
  int top;
  int pc;  /* -1 in a C function */
  int extra_arguments;
  int outer_handler;
  int protected_call;
  int returning;
  short wanted;
  unsigned short status;
} Frame;

#define place_of(L, slot) cast_int((slot) - (L)->stack.p)
#define in_slots(bytes) cast_int((bytes) / sizeof(StackValue))
#define in_bytes(slots) cast(ptrdiff_t, (slots) * sizeof(StackValue))

int moonbox_handler(lua_State *L) {
  return in_slots(L->errfunc);
}

/* Makes a thread as new, with the value at its index 1 as the handler of its errors. */
void moonbox_begin_task(lua_State *L) {
  L->errfunc = in_bytes(1);
  L->birth = ++moonbox_hooks(L)->births;
}

/* Reads the call after `*cursor`, which is NULL at first. The calls of a thread that has failed no longer matter. */
int moonbox_frame(lua_State *L, CallInfo **cursor, Frame *frame) {
  CallInfo *ci = *cursor != NULL ? *cursor : &L->base_ci;
  if (L->status != LUA_YIELD || ci == L->ci)
    return 0;
  *cursor = ci = ci->next;
  memset(frame, 0, sizeof(Frame));
  frame->function = place_of(L, ci->func.p);
  frame->top = place_of(L, ci->top.p);
  frame->wanted = ci->nresults;
  frame->status = ci->callstatus;
  if (isLua(ci)) {
    Proto *code = ci_func(ci)->p;
    frame->pc = pcRel(ci->u.l.savedpc, code);
    frame->extra_arguments = code->is_vararg ? ci->u.l.nextraargs : 0;
    frame->returning = GET_OPCODE(code->code[frame->pc]) == OP_RETURN ? ci->u2.nres : 0;
    return 1;
  }
  frame->pc = -1;
  frame->continuation = ci->u.c.k;
  frame->context = ci->u.c.k != NULL ? ci->u.c.ctx : 0;
  if (ci->callstatus & CIST_YPCALL) {
    frame->outer_handler = in_slots(ci->u.c.old_errfunc);
    frame->protected_call = in_slots(ci->u2.funcidx);
  }
  return 1;
}

/* The captured local below `*cursor`, which is NULL at first. Gives its place, or 0. */
int moonbox_open_variable(lua_State *L, UpVal **cursor) {
  *cursor = *cursor != NULL ? (*cursor)->u.open.next : L->openupval;
  return *cursor != NULL ? place_of(L, uplevel(*cursor)) : 0;
}

/* The place of the to-be-closed variable below the one at `above`, or with 0 of the last. Gives 0 after the first. */
int moonbox_closing(lua_State *L, int above) {
  StkId slot = L->tbclist.p;
  if (above > 0) {
    slot = L->stack.p + above;
    slot -= slot->tbclist.delta;
    while (slot > L->stack.p && slot->tbclist.delta == 0)
      slot -= USHRT_MAX;
  }
  return place_of(L, slot);
}

/* Its captured locals keep their values. No `__close` is called. */
void moonbox_empty_thread(lua_State *L) {
  luaF_closeupval(L, L->stack.p);
  L->tbclist.p = L->stack.p;
  L->ci = &L->base_ci;
  L->top.p = L->stack.p + 1;
  L->status = LUA_OK;
  L->errfunc = 0;
}

static void add_frame(lua_State *L, const Frame *frame) {
  CallInfo *ci = L->ci = L->ci->next != NULL ? L->ci->next : luaE_extendCI(L, 1);
  ci->func.p = L->stack.p + frame->function;
  ci->top.p = L->stack.p + frame->top;
  ci->nresults = frame->wanted;
  ci->callstatus = frame->status;
  if (isLua(ci)) {
    ci->u.l.savedpc = ci_func(ci)->p->code + frame->pc + 1;
    ci->u.l.trap = 0;
    ci->u.l.nextraargs = frame->extra_arguments;
    ci->u2.nres = frame->returning;
    return;
  }
  ci->u.c.k = frame->continuation;
  ci->u.c.ctx = frame->context;
  ci->u.c.old_errfunc = in_bytes(frame->outer_handler);
  ci->u2.funcidx = cast_int(in_bytes(frame->protected_call));
}

/* The thread must be empty, and the functions among the values must have their code. */
void moonbox_fill_thread(lua_State *L, int status, int handler, const TValue *values, int count, const Frame *frames,
                         int frame_count) {
  int at, room = count + LUA_MINSTACK;
  for (at = 0; at < frame_count; at++)
    room = frames[at].top > room ? frames[at].top : room;
  if (room > stacksize(L))
    luaD_reallocstack(L, room, 1);
  for (at = 0; at < count; at++)
    setobj2s(L, L->stack.p + at, &values[at]);
  L->top.p = L->stack.p + count;
  L->base_ci.top.p = L->top.p + LUA_MINSTACK;
  for (at = 0; at < frame_count; at++)
    add_frame(L, &frames[at]);
  L->status = cast_byte(status);
  L->errfunc = in_bytes(handler);
}

/* Moves a variable back onto the stack. Call it for the lowest place first. */
void moonbox_reopen(lua_State *L, UpVal *variable, int place) {
  StkId slot = L->stack.p + place;
  setobj2s(L, slot, variable->v.p);
  if (upisopen(variable))
    return;
  variable->v.p = s2v(slot);
  variable->u.open.next = L->openupval;
  variable->u.open.previous = &L->openupval;
  if (L->openupval != NULL)
    L->openupval->u.open.previous = &variable->u.open.next;
  L->openupval = variable;
  resetbit(variable->marked, BLACKBIT);  /* the collector keeps open ones gray */
  if (!isintwups(L)) {
    L->twups = G(L)->twups;
    G(L)->twups = L;
  }
}

/* Makes a variable one that is to be closed. Call it for the lowest place first. */
void moonbox_mark_closing(lua_State *L, int place) {
  StkId slot = L->stack.p + place;
  while (slot - L->tbclist.p > USHRT_MAX) {
    L->tbclist.p += USHRT_MAX;
    L->tbclist.p->tbclist.delta = 0;
  }
  slot->tbclist.delta = cast(unsigned short, slot - L->tbclist.p);
  L->tbclist.p = slot;
}
