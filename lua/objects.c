/* Takes Lua's objects apart and puts them together, for src/script/lua/objects.rs. Nothing here is noted as a change. */
#include "inside.h"

/* An index that is not in use gives nil. */
const TValue *moonbox_at(lua_State *L, int index) {
  StkId function = L->ci->func.p;
  if (index > 0)
    return function + index < L->top.p ? s2v(function + index) : &G(L)->nilvalue;
  if (index > LUA_REGISTRYINDEX) {
    api_check(L, index != 0 && L->top.p + index > function, "invalid index");
    return s2v(L->top.p + index);
  }
  if (index == LUA_REGISTRYINDEX)
    return &G(L)->l_registry;
  index = LUA_REGISTRYINDEX - index;
  if (!ttisCclosure(s2v(function)) || index > clCvalue(s2v(function))->nupvalues)
    return &G(L)->nilvalue;
  return &clCvalue(s2v(function))->upvalue[index - 1];
}

/* The object has no parts yet, and must be pinned before Lua is called again. */
GCObject *moonbox_new(lua_State *L, int type, int parts, lua_CFunction function) {
  switch (type) {
    case LUA_VTABLE: return obj2gco(luaH_new(L));
    case LUA_VLCL: return obj2gco(luaF_newLclosure(L, parts - 1));
    case LUA_VCCL: {
      CClosure *closure = luaF_newCclosure(L, parts);
      closure->f = function;
      while (parts--)
        setnilvalue(&closure->upvalue[parts]);
      return obj2gco(closure);
    }
    default: {
      UpVal *variable = gco2upv(luaC_newobj(L, LUA_VUPVAL, sizeof(UpVal)));
      variable->v.p = &variable->u.value;
      setnilvalue(variable->v.p);
      return obj2gco(variable);
    }
  }
}

GCObject *moonbox_new_text(lua_State *L, const char *bytes, size_t length) {
  return obj2gco(luaS_newlstr(L, bytes, length));
}

const char *moonbox_text(GCObject *text, size_t *length) {
  *length = tsslen(gco2ts(text));
  return getstr(gco2ts(text));
}

lua_CFunction moonbox_native(GCObject *closure) {
  return gco2ccl(closure)->f;
}

int moonbox_dump(lua_State *L, GCObject *code, lua_Writer writer, void *data) {
  return luaU_dump(L, gco2p(code), writer, data, 0);
}

/* A variable has its value, a native its upvalues, a function its code and then its variables, code the code that is
** written inside it, and a thread its stack. Says whether there is a part with this index. */
int moonbox_part(lua_State *L, GCObject *o, int index, TValue *part) {
  switch (o->tt) {
    case LUA_VUPVAL:
      if (index > 0) return 0;
      setobj(L, part, gco2upv(o)->v.p);
      return 1;
    case LUA_VCCL:
      if (index >= gco2ccl(o)->nupvalues) return 0;
      if (gco2ccl(o)->f == moonbox_walk) moonbox_detach_walk(L, o);
      setobj(L, part, &gco2ccl(o)->upvalue[index]);
      return 1;
    case LUA_VLCL:
      if (index > gco2lcl(o)->nupvalues) return 0;
      setgcovalue(L, part, index == 0 ? obj2gco(gco2lcl(o)->p) : obj2gco(gco2lcl(o)->upvals[index - 1]));
      return 1;
    case LUA_VPROTO:
      if (index >= gco2p(o)->sizep) return 0;
      setgcovalue(L, part, obj2gco(gco2p(o)->p[index]));
      return 1;
    default:
      if (index >= gco2th(o)->top.p - gco2th(o)->stack.p) return 0;
      setobj(L, part, s2v(gco2th(o)->stack.p + index));
      return 1;
  }
}

/* For a variable, a native or a function. */
void moonbox_set_part(lua_State *L, GCObject *o, int index, const TValue *part) {
  if (o->tt == LUA_VUPVAL)
    setobj(L, gco2upv(o)->v.p, part)
  else if (o->tt == LUA_VCCL)
    setobj(L, &gco2ccl(o)->upvalue[index], part)
  else if (index == 0)
    gco2lcl(o)->p = gco2p(gcvalue(part));
  else
    gco2lcl(o)->upvals[index - 1] = gco2upv(gcvalue(part));
  luaC_barrier(L, o, part);
}


/*
** Tables
*/

int moonbox_entry(Table *t, unsigned *cursor, TValue *key, TValue *value) {
  unsigned listed = luaH_realasize(t);
  while (*cursor < listed + allocsizenode(t)) {
    unsigned at = (*cursor)++;
    const TValue *slot = at < listed ? &t->array[at] : gval(gnode(t, at - listed));
    if (isempty(slot))
      continue;
    if (at < listed)
      setivalue(key, at + 1)
    else
      getnodekey(cast(lua_State *, NULL), key, gnode(t, at - listed));
    setobj(cast(lua_State *, NULL), value, slot);
    return 1;
  }
  return 0;
}

/* How many places there are to look at. */
unsigned moonbox_places(const Table *t) {
  return luaH_realasize(t) + allocsizenode(t);
}

const TValue *moonbox_get(Table *t, const TValue *key) {
  return luaH_get(t, key);
}

const TValue *moonbox_registered(lua_State *L, long long slot) {
  return luaH_getint(hvalue(&G(L)->l_registry), slot);
}

void moonbox_put(lua_State *L, Table *t, const TValue *key, TValue *value) {
  if ((t->watch & MOONBOX_ORDERED) && isempty(luaH_get(t, key)) != ttisnil(value))
    moonbox_reorder(L, t, key, !ttisnil(value));
  luaH_set(L, t, key, value);
  invalidateTMcache(t);
  luaC_barrierback(L, obj2gco(t), value);
}

/* Pushes a table with the keys and the metatable of a template, so that no key is hashed. Each value of the template is
** a place among `values`. `t` is null, or an earlier copy that is used again. */
void moonbox_push_copy_of(lua_State *L, const Table *template, Table *t, const TValue *values, unsigned count) {
  int at;
  int is_new = t == NULL || t->lsizenode != template->lsizenode;
  if (is_new) t = luaH_new(L);
  sethvalue2s(L, L->top.p, t);
  L->top.p++;
  api_check(L, L->top.p <= L->ci->top.p, "stack overflow");
  if (is_new) {
    t->node = luaM_newvector(L, sizenode(template), Node);
    t->lsizenode = template->lsizenode;
    t->lastfree = t->node + (template->lastfree - template->node);
    t->metatable = template->metatable;
    memcpy(t->node, template->node, sizenode(template) * sizeof(Node));
  }
  for (at = 0; at < sizenode(t); at++) {
    const TValue *place = gval(gnode(template, at));
    if (ttisinteger(place) && l_castS2U(ivalue(place)) < count) {
      setobj(L, gval(gnode(t, at)), &values[ivalue(place)]);
      luaC_barrierback(L, obj2gco(t), &values[ivalue(place)]);
    }
  }
  luaC_checkGC(L);
}

void moonbox_forget_order(Table *t) {
  t->watch &= ~MOONBOX_ORDERED;
  t->keys = NULL;
}

/* Takes out every entry, and leaves room for so many. */
void moonbox_clear(lua_State *L, Table *t, unsigned listed, unsigned keyed) {
  unsigned at;
  for (at = 0; at < luaH_realasize(t); at++)
    setempty(&t->array[at]);
  for (at = 0; at < cast_uint(allocsizenode(t)); at++)
    setempty(gval(gnode(t, at)));
  moonbox_forget_order(t);
  luaH_resize(L, t, listed, keyed);
}

Table *moonbox_head(Table *t, unsigned *length) {
  *length = t->length;
  return t->metatable;
}

void moonbox_set_head(lua_State *L, Table *t, Table *metatable, unsigned length) {
  t->length = length;
  t->metatable = metatable;
  if (metatable != NULL)
    luaC_objbarrier(L, t, metatable);
}

/* After so many writes, the whole table counts as changed. */
void moonbox_set_credit(Table *t, unsigned writes) {
  t->credit = writes;
}
