/* What the sources with a member `queue` share. They define this function too. */
static const uint8_t *next_noise(row_source *rows);

typedef secret_vector key_vector_room;

static inline secret_vector *key_vector(key_vector_room *room, secret_key *dk) {
    (void)dk;
    return room;
}

static inline void sample_noise(mlkem_poly *a, row_source *rows) {
    sample_cbd(a, next_noise(rows));
}

static inline void add_noise(mlkem_poly *a, row_source *rows) {
    add_sample_cbd(a, next_noise(rows));
}

static inline void start_hash(row_source *rows, hash_message message) {
    queue_start_hash(&rows->queue, message);
}

static inline void hold_back(row_source *rows, size_t length) {
    queue_hold_back(&rows->queue, length);
}

/* The hash advances beside the jobs that are left, and then alone. */
static inline void finish_hash(uint8_t *out, row_source *rows) {
    ringmul_mlkem_sample(rows->stack, &rows->queue, rows->queue.added, MLKEM_N);
    ringmul_queue_finish_hash(&rows->queue, out, SEED_BYTES);
}
