/* What Clang's code for setjmp and longjmp calls. */
#include <stdint.h>

/* The number that Clang gives the exception of a longjmp. */
#define LONGJMP_TAG 1

/* What lies in a jmp_buf. */
struct place {
    /* Tells one call of the function that has the setjmp from any other. */
    void *frame;
    /* Tells that setjmp from the others in its function. It is never 0. */
    uint32_t label;
    /* What is thrown. Clang's code reads these two. */
    struct {
        void *place;
        int value;
    } jump;
};

__asm__(".globl __c_longjmp\n.tagtype __c_longjmp i32\n__c_longjmp:\n");

void __wasm_setjmp(struct place *place, uint32_t label, void *frame) {
    place->frame = frame;
    place->label = label;
}

/* Each function with a setjmp catches every jump, and asks here whether it is the one that is meant. */
uint32_t __wasm_setjmp_test(struct place *place, void *frame) {
    return place->frame == frame ? place->label : 0;
}

void __wasm_longjmp(struct place *place, int value) {
    place->jump.place = place;
    place->jump.value = value == 0 ? 1 : value;
    __builtin_wasm_throw(LONGJMP_TAG, &place->jump);
}
