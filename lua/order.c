/*
** `pairs` and `next`, in one order of keys for every run and system. Stored replays depend on it.
**
** A table that has been walked keeps a sorted list of exactly its keys. That is only a cache, and changes no result. A
** walk by `pairs` holds on to the list that it began with, so it does not come to keys that are added meanwhile.
*/
#include "inside.h"

/* A list is the array of a table, so that the collector sees its keys. These numbers stand before them. */
enum { FIRST, END, CHANGES_LEFT, CURSOR, IS_SHARED, KEYS };
#define field(list, name) ((list)->array[name].value_.i)

/* After so many changes without a walk, sorting anew is cheaper than keeping up. */
#define MOST_CHANGES 200
/* `next` searches a table with so few places directly. */
#define FEW_PLACES 8

/* The upvalues of a walk. */
enum { WALKED, WALK_LIST, WALK_AT, WALK_END, WALK_VALUES };

enum { NUMBER, TEXT, BOOLEAN, HANDLE, CONSTANT, MADE, BUILT_IN };

/* All bits of a handle, also where a pointer is too narrow for them. */
unsigned long long moonbox_widen(size_t handle);

#define compared(a, b) (((a) > (b)) - ((a) < (b)))

static int rank(const TValue *key) {
  switch (ttype(key)) {
    case LUA_TNUMBER: return NUMBER;
    case LUA_TSTRING: return TEXT;
    case LUA_TBOOLEAN: return BOOLEAN;
    case LUA_TLIGHTUSERDATA: return HANDLE;
    default: return ttislcf(key) ? BUILT_IN : gcvalue(key)->watch & MOONBOX_CONSTANT ? CONSTANT : MADE;
  }
}

static int compare_texts(const TString *a, const TString *b) {
  size_t shared = tsslen(a) < tsslen(b) ? tsslen(a) : tsslen(b);
  int order = memcmp(getstr(a), getstr(b), shared);
  moonbox_scan(shared);
  return order != 0 ? order : compared(tsslen(a), tsslen(b));
}

static int compare(const void *first, const void *second) {
  const TValue *a = first, *b = second;
  if (ttisinteger(a) && ttisinteger(b))
    return compared(ivalue(a), ivalue(b));
  if (rank(a) != rank(b))
    return rank(a) - rank(b);
  switch (rank(a)) {
    case NUMBER: return luaV_lessthan(NULL, b, a) - luaV_lessthan(NULL, a, b);
    case TEXT: return compare_texts(tsvalue(a), tsvalue(b));
    case BOOLEAN: return ttistrue(a) - ttistrue(b);
    case HANDLE: return compared(moonbox_widen(cast_sizet(pvalue(a))), moonbox_widen(cast_sizet(pvalue(b))));
    case BUILT_IN: return compared(cast_sizet(fvalue(a)), cast_sizet(fvalue(b)));
    default: return compared(gcvalue(a)->birth, gcvalue(b)->birth);
  }
}

/* Gives a table an empty list with room for so many keys. Its old list lasts until the next allocation. */
static Table *new_list(lua_State *L, Table *t, size_t room) {
  int name;
  Table *list = luaH_new(L);
  sethvalue2s(L, L->top.p, list);
  L->top.p++;  /* assume EXTRA_STACK */
  luaH_resize(L, list, cast_uint(KEYS + room), 0);
  L->top.p--;
  for (name = 0; name < KEYS; name++)
    setivalue(&list->array[name], 0);
  field(list, FIRST) = field(list, END) = KEYS;
  list->watch = MOONBOX_KEY_LIST;
  t->keys = list;
  luaC_objbarrier(L, t, list);
  return list;
}

static void append(lua_State *L, Table *list, const TValue *key) {
  setobj(L, &list->array[field(list, END)], key);
  field(list, END)++;
  luaC_barrierback(L, obj2gco(list), key);
}

static void sort_keys(lua_State *L, Table *t) {
  TValue key, value, *keys;
  Table *list;
  size_t count = 0, sorted = 1;
  unsigned cursor = 0;
  while (moonbox_entry(t, &cursor, &key, &value))
    count++;
  list = new_list(L, t, count);
  for (cursor = 0; moonbox_entry(t, &cursor, &key, &value);)
    append(L, list, &key);
  keys = &list->array[KEYS];
  while (sorted < count && compare(&keys[sorted - 1], &keys[sorted]) < 0)
    sorted++;
  if (sorted < count)
    qsort(keys, count, sizeof(TValue), compare);
  moonbox_upkeep(2 * cursor + (sorted < count ? 8 * count * luaO_ceillog2(cast_uint(count)) : 0));
  t->watch |= MOONBOX_ORDERED;
}

static Table *list_of(lua_State *L, Table *t) {
  lua_Integer count;
  if (!(t->watch & MOONBOX_ORDERED))
    sort_keys(L, t);
  count = field(t->keys, END) - field(t->keys, FIRST);
  field(t->keys, CHANGES_LEFT) = count < MOST_CHANGES ? count : MOST_CHANGES;
  return t->keys;
}

/* The place of the first key that comes after `key`. */
static lua_Integer place_after(Table *list, const TValue *key) {
  lua_Integer low = field(list, FIRST), high = field(list, END);
  while (low < high) {
    lua_Integer middle = low + (high - low) / 2;
    if (compare(&list->array[middle], key) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Copies a table's list, with room at its end. */
static Table *renew(lua_State *L, Table *t) {
  Table *old = t->keys;
  lua_Integer at, count = field(old, END) - field(old, FIRST);
  Table *list = new_list(L, t, cast_sizet(count + count / 4 + 2));
  for (at = field(old, FIRST); at < field(old, END); at++)
    append(L, list, &old->array[at]);
  field(list, CHANGES_LEFT) = field(old, CHANGES_LEFT);
  moonbox_upkeep(cast_sizet(count));
  return list;
}

static void shift(Table *list, lua_Integer from, lua_Integer end, int by) {
  memmove(&list->array[from + by], &list->array[from], cast_sizet(end - from) * sizeof(TValue));
  moonbox_upkeep(cast_sizet(end - from) / 2);
}

static void insert_key(lua_State *L, Table *t, const TValue *key) {
  Table *list = t->keys;
  lua_Integer at;
  if (field(list, IS_SHARED) || (field(list, END) == list->alimit && field(list, FIRST) == KEYS))
    list = renew(L, t);
  at = place_after(list, key);
  if (field(list, FIRST) > KEYS && (field(list, END) == list->alimit || at - field(list, FIRST) < field(list, END) - at)) {
    shift(list, field(list, FIRST)--, at, -1);
    at--;
  }
  else
    shift(list, at, field(list, END)++, 1);
  setobj(L, &list->array[at], key);
  luaC_barrierback(L, obj2gco(list), key);
}

static void remove_key(lua_State *L, Table *t, const TValue *key) {
  Table *list = t->keys;
  if (compare(&list->array[field(list, FIRST)], key) == 0) {
    field(list, FIRST)++;
    return;
  }
  if (field(list, IS_SHARED))
    list = renew(L, t);
  shift(list, place_after(list, key), field(list, END), -1);
  field(list, END)--;
}

/* Runs before a key is added or removed. */
void moonbox_reorder(lua_State *L, Table *t, const TValue *key, int is_added) {
  if (field(t->keys, CHANGES_LEFT)-- <= 0) {
    t->watch &= ~MOONBOX_ORDERED;
    t->keys = NULL;
  }
  else if (is_added)
    insert_key(L, t, key);
  else
    remove_key(L, t, key);
}

static int search_directly(Table *t, const TValue *after, TValue *found) {
  TValue key, value;
  unsigned cursor = 0;
  setnilvalue(found);
  while (moonbox_entry(t, &cursor, &key, &value)) {
    if ((ttisnil(after) || compare(&key, after) > 0) && (ttisnil(found) || compare(&key, found) < 0))
      setobj(cast(lua_State *, NULL), found, &key);
  }
  return !ttisnil(found);
}

static int search_list(lua_State *L, Table *t, const TValue *after, TValue *found) {
  Table *list = list_of(L, t);
  lua_Integer at = field(list, CURSOR);
  if (ttisnil(after))
    at = field(list, FIRST);
  else if (at >= field(list, FIRST) && at < field(list, END) && luaV_rawequalobj(&list->array[at], after))
    at++;
  else
    at = place_after(list, after);
  if (at == field(list, END))
    return 0;
  field(list, CURSOR) = at;
  setobj(L, found, &list->array[at]);
  return 1;
}

/* As `lua_next`, but the key on top need not be in the table. */
int moonbox_next(lua_State *L, Table *t) {
  TValue found;
  TValue *key = s2v(L->top.p - 1);
  const TValue *value;
  int is_small = luaH_realasize(t) + allocsizenode(t) <= FEW_PLACES;
  if (!(is_small ? search_directly(t, key, &found) : search_list(L, t, key, &found))) {
    L->top.p--;
    return 0;
  }
  setobj(L, key, &found);
  value = luaH_get(t, &found);
  /* Only a write that ran out of memory leaves a key without a value. */
  if (isempty(value))
    setnilvalue(s2v(L->top.p));
  else
    setobj2s(L, L->top.p, value);
  L->top.p++;
  return 1;
}

static int refuse_built_in(lua_State *L) {
  return luaL_error(L, "a built-in function is used as a key, and such keys have no order that a replay could repeat");
}

int moonbox_lua_next(lua_State *L) {
  TValue *key;
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 2);
  key = s2v(L->top.p - 1);
  if (ttisfloat(key) && luai_numisnan(fltvalue(key)))
    luaG_runerror(L, "invalid key to 'next'");
  if (!moonbox_next(L, hvalue(s2v(L->top.p - 2)))) {
    lua_pushnil(L);
    return 1;
  }
  return ttislcf(s2v(L->top.p - 2)) ? refuse_built_in(L) : 2;
}

int moonbox_step(lua_State *L, GCObject *walk, TValue *key, TValue *value) {
  TValue *own = gco2ccl(walk)->upvalue;
  Table *list = hvalue(&own[WALK_LIST]);
  moonbox_changing(L, walk);
  while (ivalue(&own[WALK_AT]) < ivalue(&own[WALK_END])) {
    lua_Integer at = val_(&own[WALK_AT]).i++;
    const TValue *next = l_castS2U(at) < list->alimit ? &list->array[at] : luaH_getint(list, at + 1);
    const TValue *entry = luaH_get(hvalue(&own[WALKED]), next);
    moonbox_charge(L, 3);
    if (!isempty(entry)) {
      setobj(L, key, next);
      setobj(L, value, entry);
      return 1;
    }
  }
  setnilvalue(key);
  setnilvalue(value);
  return 0;
}

/* What `pairs` gives. A `for` loop takes its steps without a call. */
int moonbox_walk(lua_State *L) {
  lua_settop(L, 2);
  if (moonbox_step(L, gcvalue(s2v(L->ci->func.p)), s2v(L->top.p - 2), s2v(L->top.p - 1)))
    return 2;
  return 1;
}

/* Gives a walk its own copy of the keys that are left, so that no snapshot holds a table's list. */
void moonbox_detach_walk(lua_State *L, GCObject *walk) {
  TValue *own = gco2ccl(walk)->upvalue;
  Table *shared = hvalue(&own[WALK_LIST]), *rest;
  lua_Integer at, count = ivalue(&own[WALK_END]) - ivalue(&own[WALK_AT]);
  if (!(shared->watch & MOONBOX_KEY_LIST))
    return;
  rest = luaH_new(L);
  luaH_resize(L, rest, cast_uint(count), 0);
  for (at = 0; at < count; at++)
    setobj(L, &rest->array[at], &shared->array[ivalue(&own[WALK_AT]) + at]);
  sethvalue(L, &own[WALK_LIST], rest);
  luaC_objbarrier(L, walk, rest);
  setivalue(&own[WALK_AT], 0);
  setivalue(&own[WALK_END], count);
}

static int give_three(lua_State *L, int status, lua_KContext context) {
  UNUSED(L); UNUSED(status); UNUSED(context);
  return 3;
}

int moonbox_lua_pairs(lua_State *L) {
  Table *list;
  if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(L, 1);
    lua_callk(L, 1, 3, 0, give_three);
    return 3;
  }
  luaL_checktype(L, 1, LUA_TTABLE);
  list = list_of(L, hvalue(s2v(L->ci->func.p + 1)));
  if (field(list, END) > field(list, FIRST) && ttislcf(&list->array[field(list, END) - 1]))
    return refuse_built_in(L);
  field(list, IS_SHARED) = 1;
  moonbox_charge(L, MOONBOX_OBJECT_COST);
  lua_pushvalue(L, 1);
  sethvalue2s(L, L->top.p, list);
  L->top.p++;
  lua_pushinteger(L, field(list, FIRST));
  lua_pushinteger(L, field(list, END));
  lua_pushcclosure(L, moonbox_walk, WALK_VALUES);
  lua_pushvalue(L, 1);
  lua_pushnil(L);
  return 3;
}
