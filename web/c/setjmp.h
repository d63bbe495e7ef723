/* Lua raises errors with longjmp, which Debian's C library for WebAssembly lacks. Clang turns both calls into
   WebAssembly exceptions, with the help of the three functions in setjmp.c. */
#pragma once

typedef struct {
    void *room[8];
} jmp_buf[1];

__attribute__((returns_twice)) int setjmp(jmp_buf place);
__attribute__((noreturn)) void longjmp(jmp_buf place, int value);

#define _setjmp setjmp
#define _longjmp longjmp
