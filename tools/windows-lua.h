/* tools/build-players puts this before each file of Lua for Windows. `..` writes a number with the C library, and
   MinGW's leaves out the sign of not-a-number, which those of Linux and of the web player show. */
#if __has_include("luaconf.h")
#include <math.h>
#include <stdio.h>

/* Without this, luaconf.h keeps back some of what Lua's own files need. */
#define LUA_CORE
#include "luaconf.h"

#undef lua_number2str
#define lua_number2str(text, room, number) \
    (isnan(number) && signbit(number) ? snprintf(text, room, "-nan") : snprintf(text, room, LUA_NUMBER_FMT, number))
#endif
