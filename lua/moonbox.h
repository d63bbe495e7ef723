/* What moonbox.patch calls. luaconf.h includes this, so every file of Lua has it. */
#ifndef moonbox_h
#define moonbox_h

#include <stddef.h>

struct lua_State;
struct GCObject;
struct Table;
struct TValue;

/* The start of Rust's `Shared`, and the same as `Hooks` in src/script/lua/hooks.rs. */
typedef struct moonbox_Hooks {
  long long work;             /* what scripts may do before `refill` is asked */
  unsigned long long births;  /* how many objects have been made */
  struct Table *pins;         /* keeps alive what has an id */
  int (*refill)(struct lua_State *L);
  unsigned (*note)(struct lua_State *L, unsigned id, const struct TValue *key);
  int (*get_field)(struct lua_State *L, void *handle, const void *name, struct TValue *value);
  int (*set_field)(struct lua_State *L, void *handle, const void *name, const struct TValue *value);
} moonbox_Hooks;

#define moonbox_hooks(L) (*(moonbox_Hooks **)lua_getextraspace(L))


/*
** Work, in units of one instruction. src/meter.rs explains the two counts.
*/

#define MOONBOX_CALL_COST 12
#define MOONBOX_OBJECT_COST 25

/* The script's own count. A negative amount gives back what was skipped. */
#define moonbox_charge(L, units) (moonbox_hooks(L)->work -= (units))
/* The same where the script can be stopped, and the collector may run. */
#define moonbox_spend(L, units) (luai_unlikely(moonbox_charge(L, units) < 0) ? moonbox_refill(L) : (void)0)
#define moonbox_spend_in_vm(units) \
  { if (l_unlikely(moonbox_charge(L, units) < 0)) Protect(moonbox_refill(L)); }
void moonbox_refill(struct lua_State *L);

/* The engine's count. */
void moonbox_upkeep(size_t units);
#define moonbox_scan(bytes) ((bytes) > 64 ? moonbox_upkeep((bytes) / 4) : (void)0)
#define luai_userstatethread(L, thread) moonbox_upkeep(250)
/* Counts a step along a chain of keys with one hash. */
#define moonbox_hop(hops) (luai_unlikely(++(hops) % 64 == 0) ? moonbox_upkeep(128) : (void)0)

/* The longest string that a function of the library makes. */
#define MOONBOX_STRING_MIB 64


/*
** Changes
*/

/* The bits of an object's `watch`. */
#define MOONBOX_TRACKED 1   /* its next change is noted */
#define MOONBOX_GUARDED 2   /* the keys in the set at index 1 of its metatable cannot be changed */
#define MOONBOX_ORDERED 4   /* `keys` is up to date */
#define MOONBOX_CONSTANT 8  /* `birth` is its path */
#define MOONBOX_KEY_LIST 16

#define moonbox_watches(o, bits) luai_unlikely((o)->watch & (bits))
#define MOONBOX_WRITES (MOONBOX_TRACKED | MOONBOX_GUARDED | MOONBOX_ORDERED)

#define moonbox_changing(L, o) (moonbox_watches(o, MOONBOX_TRACKED) ? moonbox_note_all(L, obj2gco(o)) : (void)0)
#define moonbox_setting(L, t, key, value) \
  (moonbox_watches(t, MOONBOX_WRITES) ? moonbox_write(L, t, key, value) : (void)0)
/* For a key that has a value, and is known by its slot. `before` readies the state for an error. */
#define moonbox_replacing(L, t, slot, value, before) \
  if (moonbox_watches(t, MOONBOX_WRITES) && (((t)->watch & ~MOONBOX_ORDERED & MOONBOX_WRITES) || ttisnil(value))) \
    { before; moonbox_replace(L, t, slot, value); }
#if defined(lvm_c)
#define moonbox_save_state() savestate(L, ci)
#else
#define moonbox_save_state() (void)0
#endif

void moonbox_note_all(struct lua_State *L, struct GCObject *o);
void moonbox_note_head(struct lua_State *L, struct Table *t);
void moonbox_note_thread(struct lua_State *L);
void moonbox_write(struct lua_State *L, struct Table *t, const struct TValue *key, const struct TValue *value);
void moonbox_replace(struct lua_State *L, struct Table *t, const struct TValue *slot, const struct TValue *value);
void moonbox_pin(struct lua_State *L, long long place, const struct TValue *value);

#define luai_userstateresume(L, n) moonbox_note_thread(L)


/*
** The same results everywhere
*/

unsigned long long moonbox_length(struct lua_State *L, struct Table *t);
void moonbox_reorder(struct lua_State *L, struct Table *t, const struct TValue *key, int is_added);
void moonbox_detach_walk(struct lua_State *L, struct GCObject *walk);
int moonbox_step(struct lua_State *L, struct GCObject *walk, struct TValue *key, struct TValue *value);
int moonbox_walk(struct lua_State *L);

/* Each system's `pow` rounds in its own way. */
double moonbox_pow(double base, double exponent);
#define luai_numpow(L, a, b) ((void)L, (b) == 2 ? (a) * (a) : moonbox_pow(a, b))

/* The sign of not-a-number differs between processors. */
#undef lua_number2str
#define lua_number2str(text, room, n) \
  ((n) != (n) ? l_sprintf(text, room, "%s", "nan") : l_sprintf(text, room, LUA_NUMBER_FMT, (LUAI_UACNUMBER)(n)))

/* A buffer that outgrows this costs a call, which is counted. */
#undef LUAL_BUFFERSIZE
#define LUAL_BUFFERSIZE 1024

#endif
