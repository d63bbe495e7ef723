/*
** `#`. For a list with holes, Lua's own answer depends on how the table lies in memory, which no snapshot holds. Ours
** searches from the last answer, or at first from the size that the table was written with. A snapshot holds that.
*/
#include "inside.h"

static int has(Table *t, lua_Unsigned position) {
  const TValue *slot = position - 1u < t->alimit ? &t->array[position - 1] : luaH_getint(t, l_castU2S(position));
  return !isempty(slot);
}

/* `present` may be 0. */
static lua_Unsigned border_between(Table *t, lua_Unsigned present, lua_Unsigned absent) {
  while (absent - present > 1u) {
    lua_Unsigned middle = present + (absent - present) / 2;
    if (has(t, middle))
      present = middle;
    else
      absent = middle;
  }
  return present;
}

static lua_Unsigned border_above(Table *t, lua_Unsigned present) {
  const lua_Unsigned most = LUA_MAXINTEGER;
  while (present < most) {
    lua_Unsigned next = present <= most / 2 ? 2 * present : most;
    if (!has(t, next))
      return border_between(t, present, next);
    present = next;
  }
  return most;
}

static lua_Unsigned border(Table *t) {
  lua_Unsigned last = t->length;
  if (last > 0 && !has(t, last))
    return last == 1 || has(t, last - 1) ? last - 1 : border_between(t, 0, last);
  if (!has(t, last + 1))
    return last;
  return has(t, last + 2) ? border_above(t, last + 2) : last + 1;
}

unsigned long long moonbox_length(lua_State *L, Table *t) {
  lua_Unsigned length = border(t);
  if (length != t->length && length <= UINT_MAX) {
    if (moonbox_watches(t, MOONBOX_TRACKED))
      moonbox_note_head(L, t);
    t->length = cast_uint(length);
  }
  return length;
}

/* What `#` gives, or -1 if asking would change what it gives later. */
long long moonbox_settled_length(Table *t) {
  return border(t) == t->length ? (long long)t->length : -1;
}
