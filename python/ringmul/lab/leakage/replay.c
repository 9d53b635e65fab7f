/* Follows one path for many inputs at once, and sums the powers of each sample.
 *
 * Constant-time code runs the same instructions on the same addresses for every input. So each
 * word is a vector with a lane for each input, each operation is a loop that the compiler
 * vectorises, and no trace is ever stored. operations.py and replay.py mirror these types. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif
#define INLINE static inline __attribute__((always_inline))

enum { LANES = 256, RAM = 0x20000000, REGISTERS = 47, READ_BUS = REGISTERS, WRITE_BUS };
enum { REGISTER, LOAD, STORE, STEER, COPY };
enum { ADD = COPY + 1, SUB, MUL, HIGH_UNSIGNED, HIGH_SIGNED, AND, OR, XOR };
enum { LSL = XOR + 1, LSR, ASR, ROR, BELOW };

typedef uint32_t vector[LANES];

/* Slot d becomes a function of slots a and b. An access has its data in d, its address in a, and
 * its size as b. REGISTER copies a and takes samples. STEER demands that all lanes of a agree. */
typedef struct {
    uint16_t code, d, a, b;
} operation;

typedef struct {
    uint32_t where; /* a register's number, or an address */
    uint8_t kind;
    uint8_t size;
    uint8_t turns; /* the access before went the other way */
    uint8_t unused;
} event;

typedef struct {
    size_t steps;
    const uint32_t *path;   /* the number of each step's instruction */
    const uint32_t *starts; /* of each instruction's operations */
    const operation *operations;
    const uint8_t *flash;
    size_t flash_bytes;
    vector *ram;
    size_t ram_bytes;
    vector *slots;
    size_t lanes;
    /* A recording adds to these: powers 1 and 2 of each sample, 3 and 4 of each event's value. */
    uint64_t *low_powers;
    uint64_t *high_powers;
    /* Without them it lists the events, and lane 0's digest of each step as survey.c makes it. */
    event *events;
    uint32_t *digests;
} replay;

/* The ones in a word. GCC would not vectorise a population count, and the last steps have 16 bits
 * so that a vector holds twice as many. */
INLINE int16_t weight(uint32_t x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    const uint16_t nibbles = (uint16_t)((x + (x << 16)) >> 16);
    const uint16_t bytes = (nibbles & 0x0F0F) + (nibbles >> 4 & 0x0F0F);
    return (int16_t)((uint16_t)(bytes * 0x0101) >> 8);
}

INLINE int varies(const replay *r, const uint32_t *value) {
    uint32_t differences = value[0] ^ value[r->lanes - 1];
    if (differences == 0) {
        for (size_t i = 0; i < r->lanes; i++) {
            differences |= value[i] ^ value[0];
        }
    }
    return differences != 0;
}

/* Each takes the first `lanes`. That is 1 where all lanes are the same, as for most public data. */
INLINE void sample_value(replay *r, size_t lanes, const uint32_t *value) {
    const uint64_t copies = lanes == 1 ? r->lanes : 1;
    uint16_t first = 0;
    uint32_t second = 0, third = 0, fourth = 0;
    for (size_t i = 0; i < lanes; i++) {
        const int16_t ones = weight(value[i]);
        const int16_t square = (int16_t)(ones * ones);
        first += ones;
        second += square;
        third += (uint16_t)(square * ones);
        fourth += square * square;
    }
    *r->low_powers++ += copies * first;
    *r->low_powers++ += copies * second;
    *r->high_powers++ += copies * third;
    *r->high_powers++ += copies * fourth;
}

INLINE void sample_distance(replay *r, size_t lanes, const uint32_t *a, const uint32_t *b) {
    const uint64_t copies = lanes == 1 ? r->lanes : 1;
    uint16_t first = 0;
    int32_t second = 0;
    for (size_t i = 0; i < lanes; i++) {
        const int16_t flips = weight(a[i] ^ b[i]);
        first += flips;
        second += flips * flips;
    }
    *r->low_powers++ += copies * first;
    *r->low_powers++ += copies * second;
}

/* Puts a value on a register or a bus. The samples have the order of script.py's Channel. */
INLINE void drive(replay *r, event e, size_t wire, const uint32_t *value, const uint32_t *cell) {
    const uint32_t *other_bus = r->slots[wire == READ_BUS ? WRITE_BUS : READ_BUS];
    const uint32_t *replaced[] = {r->slots[wire], e.turns ? other_bus : NULL, cell};
    if (r->events) {
        *r->events++ = e;
    } else {
        const size_t lanes = varies(r, value) ? r->lanes : 1;
        sample_value(r, lanes, value);
        for (size_t k = 0; k < 3; k++) {
            if (replaced[k]) {
                const int same = lanes == 1 && !varies(r, replaced[k]);
                sample_distance(r, same ? 1 : r->lanes, value, replaced[k]);
            }
        }
    }
    memmove(r->slots[wire], value, r->lanes * sizeof *value);
}

/* RAM has a spare word at its end. */
INLINE void read_ram(const replay *r, uint32_t *restrict out, uint32_t offset, uint32_t mask) {
    const uint32_t *low = r->ram[offset >> 2];
    const uint32_t *high = r->ram[(offset >> 2) + 1];
    const uint32_t shift = 8 * (offset & 3);
    if (mask << shift >> shift == mask) {
        for (size_t i = 0; i < r->lanes; i++) {
            out[i] = low[i] >> shift & mask;
        }
    } else {
        for (size_t i = 0; i < r->lanes; i++) {
            out[i] = (low[i] >> shift | high[i] << (32 - shift)) & mask;
        }
    }
}

INLINE void flip_ram(const replay *r, const uint32_t *from, const uint32_t *to, uint32_t offset) {
    uint32_t *restrict low = r->ram[offset >> 2];
    uint32_t *restrict high = r->ram[(offset >> 2) + 1];
    const uint32_t shift = 8 * (offset & 3);
    for (size_t i = 0; i < r->lanes; i++) {
        low[i] ^= (from[i] ^ to[i]) << shift;
    }
    if (shift) {
        for (size_t i = 0; i < r->lanes; i++) {
            high[i] ^= (from[i] ^ to[i]) >> (32 - shift);
        }
    }
}

INLINE const char *access_memory(replay *r, operation op, int turns) {
    uint32_t *data = r->slots[op.d];
    const uint32_t address = r->slots[op.a][0];
    const uint32_t mask = UINT32_MAX >> (32 - 8 * op.b);
    const event e = {address, (uint8_t)op.code, (uint8_t)op.b, (uint8_t)turns, 0};
    const int in_flash = op.code == LOAD && address <= r->flash_bytes - 4;
    if (varies(r, r->slots[op.a])) {
        return "its addresses depend on the data";
    }
    if (!in_flash && address - RAM > r->ram_bytes - op.b) {
        return "it leaves its memory";
    }
    if (op.code == STORE) {
        _Alignas(64) vector value;
        _Alignas(64) vector cell;
        for (size_t i = 0; i < r->lanes; i++) {
            value[i] = data[i] & mask;
        }
        read_ram(r, cell, address - RAM, mask);
        flip_ram(r, cell, value, address - RAM);
        drive(r, e, WRITE_BUS, value, cell);
        return NULL;
    }
    if (in_flash) {
        uint32_t word;
        memcpy(&word, r->flash + address, sizeof word);
        for (size_t i = 0; i < r->lanes; i++) {
            data[i] = word & mask;
        }
    } else {
        read_ram(r, data, address - RAM, mask);
    }
    drive(r, e, READ_BUS, data, NULL);
    return NULL;
}

#define COMPUTE(code, result)                                                                      \
    case code:                                                                                     \
        for (size_t i = 0; i < r->lanes; i++) {                                                    \
            d[i] = (uint32_t)(result);                                                             \
        }                                                                                          \
        break

/* Counts of shifts are below 256. */
INLINE void compute(const replay *r, unsigned code, uint32_t *restrict d, const uint32_t *a,
                    const uint32_t *b) {
    switch (code) {
        COMPUTE(COPY, a[i]);
        COMPUTE(ADD, a[i] + b[i]);
        COMPUTE(SUB, a[i] - b[i]);
        COMPUTE(MUL, a[i] * b[i]);
        COMPUTE(HIGH_UNSIGNED, (uint64_t)a[i] * b[i] >> 32);
        COMPUTE(HIGH_SIGNED, (int64_t)(int32_t)a[i] * (int32_t)b[i] >> 32);
        COMPUTE(AND, a[i] & b[i]);
        COMPUTE(OR, a[i] | b[i]);
        COMPUTE(XOR, a[i] ^ b[i]);
        COMPUTE(LSL, b[i] < 32 ? a[i] << (b[i] & 31) : 0);
        COMPUTE(LSR, b[i] < 32 ? a[i] >> (b[i] & 31) : 0);
        COMPUTE(ASR, (int32_t)a[i] >> (b[i] < 32 ? b[i] : 31));
        COMPUTE(ROR, a[i] >> (b[i] & 31) | a[i] << (-b[i] & 31));
        COMPUTE(BELOW, a[i] < b[i]);
    default:
        break;
    }
}

/* Returns the cause of a failure, and then the number of its step in `steps`; or null. */
WIDEST_VECTORS const char *replay_run(replay *arguments) {
    replay own = *arguments; /* so that no store can change it */
    replay *r = &own;
    int last_access = REGISTER;
    for (size_t step = 0; step < r->steps; step++) {
        const uint32_t *bounds = &r->starts[r->path[step]];
        for (uint32_t k = bounds[0]; k < bounds[1]; k++) {
            const operation op = r->operations[k];
            const char *error = NULL;
            if (op.code > STEER) {
                compute(r, op.code, r->slots[op.d], r->slots[op.a], r->slots[op.b]);
            } else if (op.code == REGISTER) {
                drive(r, (event){.where = op.d}, op.d, r->slots[op.a], NULL);
            } else if (op.code == STEER) {
                error = varies(r, r->slots[op.a]) ? "its instructions depend on the data" : NULL;
            } else {
                error = access_memory(r, op, last_access != REGISTER && last_access != op.code);
                last_access = op.code;
            }
            if (error) {
                arguments->steps = step;
                return error;
            }
        }
        if (r->digests) {
            uint32_t digest = 0;
            for (uint32_t i = 0; i < REGISTERS; i++) {
                digest += (2 * i + 1) * r->slots[i][0];
            }
            r->digests[step] = digest;
        }
    }
    return NULL;
}
