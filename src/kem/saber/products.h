/* Matrix-vector products for a matrix that arrives row by row, one polynomial at a time.
 *
 * `row_product` serves A s and inner products, whose sum ends with each row. `column_product`
 * serves A^T s, which needs one secret at a time but keeps RANK sums open. The member `poly` holds
 * an operand on its way in or a result on its way out. */
#ifndef RINGMUL_KEM_SABER_PRODUCTS_H
#define RINGMUL_KEM_SABER_PRODUCTS_H

#include "kem/saber/parameters.h"
#include "kem/saber/strategy.h"

/* In strategy A, the first terms of a row may go through one dot product. The rows of an expanded
 * key need no room for that. */
#if defined(RINGMUL_SABER_STRATEGY_A) && !defined(EXPANDED_KEYS) && SABER_DOT_TERMS > 1
#define BATCH (RANK < SABER_DOT_TERMS ? RANK : SABER_DOT_TERMS)
#endif

typedef struct {
    saber_poly poly;
    kept_secret secret[RANK];
    union {
        struct {
            running_sum sum;
            term_space term;
        } single;
#ifdef BATCH
        term_space batch[BATCH]; /* the dot product leaves its result in single.sum */
#endif
    } terms;
} row_product;

static inline saber_poly *row_spare(row_product *row) {
#ifdef BATCH
    return &row->terms.batch[BATCH - 1].spare; /* consumed by the call that fills it */
#else
    return &row->terms.single.term.spare;
#endif
}

static inline void row_set_secret(row_product *row, size_t column, const int16_t s[SABER_N]) {
    keep_secret(&row->secret[column], s);
}

static inline void row_add(row_product *row, size_t column, const uint16_t a[SABER_N],
                           saber_secrecy secrecy) {
#ifdef BATCH
    if (BATCH == RANK || column < BATCH) {
        saber_transform_as(secrecy, &row->terms.batch[column].image, a);
        if (column == BATCH - 1) {
            saber_dot((saber_image *)row->terms.batch, row->secret, BATCH);
        }
        return;
    }
#endif
    add_term(&row->terms.single.sum, column == 0, a, secrecy, &row->secret[column],
             &row->terms.single.term, &row->poly);
}

static inline void row_finish(row_product *row, uint16_t r[SABER_N]) {
    finish_sum(r, &row->terms.single.sum);
}

typedef struct {
    saber_poly poly;
    kept_secret secret;
    running_sum sums[RANK];
    term_space term;
} column_product;

static inline saber_poly *column_spare(column_product *columns) {
    return &columns->term.spare;
}

static inline void column_set_secret(column_product *columns, const int16_t s[SABER_N]) {
    keep_secret(&columns->secret, s);
}

/* `poly` is the matrix entry at this row and column. */
static inline void column_add(column_product *columns, size_t row, size_t column) {
    add_term(&columns->sums[column], row == 0, columns->poly.coefficients, SABER_PUBLIC_MATRIX,
             &columns->secret, &columns->term, &columns->poly);
}

static inline void column_finish(column_product *columns, size_t column) {
    finish_sum(columns->poly.coefficients, &columns->sums[column]);
}

#endif
