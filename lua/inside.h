/* The inside of Lua, for our own C files. */
#define LUA_CORE
#include "lprefix.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lua.h"

#include "lauxlib.h"
#include "ldebug.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lobject.h"
#include "lopcodes.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "ltm.h"
#include "lundump.h"
#include "lvm.h"

#if LUA_VERSION_RELEASE_NUM != 50409
#error "These files know the inside of Lua 5.4.9. Read them, the patch and src/heap/bytecode.rs against the new one."
#endif

/* Gives the next entry of a table in no order, from a cursor that begins at 0. */
int moonbox_entry(Table *t, unsigned *cursor, TValue *key, TValue *value);
/* A key as a table stores it. Says whether it can be one. */
int moonbox_as_key(const TValue *given, TValue *key);
