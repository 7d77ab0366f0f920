#include "words.h"

#include <string.h>

/* The fixed point of a random substitution, as the Fibonacci and Thue-Morse words are. */
static void fill_substitution(words *self) {
    uint8_t images[4][4];
    size_t lengths[4];
    for (size_t letter = 0; letter < 4; letter++) {
        lengths[letter] = letter == 0 ? 2 + below(self, 3) : 1 + below(self, 4);
        for (size_t i = 0; i < 4; i++) {
            images[letter][i] = any_letter(self) % 4;
        }
    }
    images[0][0] = self->block[0] = 0;
    for (size_t read = 0, written = 0; written < self->length; read++) {
        const uint8_t letter = self->block[read];
        for (size_t i = 0; i < lengths[letter] && written < self->length; i++) {
            self->block[written++] = images[letter][i];
        }
    }
}

/* The last few letters nearly always decide the next. */
static void fill_markov(words *self) {
    uint8_t likely[256];
    for (size_t i = 0; i < COUNT_OF(likely); i++) {
        likely[i] = any_letter(self);
    }
    const size_t states = 2 + below(self, 255);
    const size_t rarity = any_scale(self, 12);
    for (size_t i = 0, state = 0, surprise = 0; i < self->length; i++) {
        self->block[i] = i == surprise ? any_letter(self) : likely[state];
        surprise += i == surprise ? 1 + below(self, 2 * rarity) : 0;
        state = (state * self->letters + self->block[i]) % states;
    }
}

/* Runs of short periods, about as long as the key. */
static void fill_runs(words *self) {
    const size_t period = any_scale(self, 1 + below(self, 6));
    const size_t longest = 1 + self->m * any_scale(self, 4) / 4;
    for (size_t i = 0; i < self->length; i++) {
        self->block[i] = i < period ? any_letter(self) : self->block[i - period];
    }
    const size_t shortest = below(self, longest);
    for (size_t at = 0; at < self->length; at += 1 + shortest + below(self, longest - shortest)) {
        self->block[at] ^= 1;
    }
}

/* Prefixes, suffixes and other pieces of a word as long as the key, which comes first. */
static void fill_pieces(words *self) {
    for (size_t i = 0; i < self->m; i++) {
        self->block[i] = any_letter(self);
    }
    const size_t most_lost = smaller(any_scale(self, 20), self->m / 2) + 1;
    for (size_t at = self->m; at < self->length;) {
        const size_t first = below(self, 2) * below(self, most_lost);
        const size_t count = larger(self->m - first - below(self, 2) * below(self, most_lost), 1);
        memcpy(self->block + at, self->block + first, smaller(count, self->length - at));
        at += count;
    }
}

static void fill_low_entropy(words *self) {
    const size_t gap = any_scale(self, 1 + below(self, 14));
    memset(self->block, 0, self->length);
    for (size_t at = 0; at < self->length; at += 1 + below(self, gap)) {
        self->block[at] = any_letter(self);
    }
}

const word_family families[WORD_FAMILIES] = {{"substitution", fill_substitution},
                                             {"Markov", fill_markov},
                                             {"runs", fill_runs},
                                             {"pieces", fill_pieces},
                                             {"low-entropy", fill_low_entropy}};
