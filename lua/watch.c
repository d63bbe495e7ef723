/* Stops a script that has used up its work, and tells Rust of the changes to objects that a snapshot holds. */
#include "inside.h"

/* No message handler sees a stop, since a handler could be the very thing that does not end. */
void moonbox_refill(lua_State *L) {
  if (moonbox_hooks(L)->refill(L))
    return;
  setnilvalue(s2v(L->top.p));
  L->top.p++;  /* assume EXTRA_STACK */
  luaD_throw(L, LUA_ERRRUN);
}

/* Keeps a value alive, or with nil lets go. */
void moonbox_pin(lua_State *L, long long place, const TValue *value) {
  Table *pins = moonbox_hooks(L)->pins;
  luaH_setint(L, pins, place, cast(TValue *, value));
  luaC_barrierback(L, obj2gco(pins), value);
}

/* Further changes cost nothing, until Rust watches the object again. */
void moonbox_note_all(lua_State *L, GCObject *o) {
  o->watch &= ~MOONBOX_TRACKED;
  moonbox_hooks(L)->note(L, o->id, NULL);
}

/* A thread that runs writes to its captured locals directly. */
void moonbox_note_thread(lua_State *L) {
  UpVal *variable;
  lua_State *main_thread = G(L)->mainthread;
  if (luai_unlikely(L->hookmask != main_thread->hookmask))  /* a tick is traced in all its threads */
    lua_sethook(L, main_thread->hook, main_thread->hookmask, 0);
  moonbox_changing(L, L);
  for (variable = L->openupval; variable != NULL; variable = variable->u.open.next)
    moonbox_changing(L, variable);
}

static void note_key(lua_State *L, Table *t, const TValue *key) {
  unsigned place;
  if (t->credit == 0) {
    moonbox_note_all(L, obj2gco(t));
    return;
  }
  t->credit--;
  place = moonbox_hooks(L)->note(L, t->id, key);
  if (iscollectable(key))
    moonbox_pin(L, -(long long)place, key);
}

/* The metatable and the length are read along with any key. */
void moonbox_note_head(lua_State *L, Table *t) {
  TValue any;
  setbfvalue(&any);
  if (t->watch & MOONBOX_TRACKED)
    note_key(L, t, &any);
}

int moonbox_as_key(const TValue *given, TValue *key) {
  lua_Integer whole;
  setobj(cast(lua_State *, NULL), key, given);
  if (!ttisfloat(given))
    return !ttisnil(given);
  if (luaV_flttointeger(fltvalue(given), &whole, F2Ieq))
    setivalue(key, whole);
  return !luai_numisnan(fltvalue(given));
}

int moonbox_is_fixed(Table *t, const TValue *key) {
  const TValue *fixed;
  if (!(t->watch & MOONBOX_GUARDED))
    return 0;
  fixed = luaH_getint(t->metatable, 1);
  return ttistable(fixed) && !isempty(luaH_get(hvalue(fixed), key));
}

/* Runs before the write. */
void moonbox_write(lua_State *L, Table *t, const TValue *given, const TValue *value) {
  TValue key;
  const TValue *old;
  if (!moonbox_as_key(given, &key))
    return;
  old = luaH_get(t, &key);
  if (!isempty(old) && moonbox_is_fixed(t, &key) && !luaV_rawequalobj(old, value)) {
    TValue table;
    sethvalue(L, &table, t);
    /* It raises the error that says why. */
    luaT_callTM(L, luaT_gettmbyobj(L, &table, TM_NEWINDEX), &table, &key, value);
    luaG_runerror(L, "this field cannot be changed");
  }
  if (t->watch & MOONBOX_TRACKED)
    note_key(L, t, &key);
  if ((t->watch & MOONBOX_ORDERED) && isempty(old) != ttisnil(value))
    moonbox_reorder(L, t, &key, isempty(old));
}

void moonbox_replace(lua_State *L, Table *t, const TValue *slot, const TValue *value) {
  TValue key;
  size_t offset = cast_sizet(slot) - cast_sizet(t->array);
  if (offset < luaH_realasize(t) * sizeof(TValue))
    setivalue(&key, offset / sizeof(TValue) + 1)
  else
    getnodekey(L, &key, nodefromval(slot));
  moonbox_write(L, t, &key, value);
}

/* mlua names the libraries that are left out, and MinGW's linker wants them though nothing calls them. They stand here
** since it takes only the files that Moonbox itself needs. */
int luaopen_debug(lua_State *L) { return luaL_error(L, "left out"); }
int luaopen_io(lua_State *L) { return luaL_error(L, "left out"); }
int luaopen_os(lua_State *L) { return luaL_error(L, "left out"); }
int luaopen_package(lua_State *L) { return luaL_error(L, "left out"); }
void luaL_openlibs(lua_State *L) { luaL_error(L, "left out"); }
