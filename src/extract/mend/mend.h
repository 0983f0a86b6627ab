/* Reads one value in the loose syntax that models write, and writes it as strict JSON. It needs no
 * schema, reads strict JSON as it stands, and can stop and go on as a reply arrives. */
#ifndef FF_EXTRACT_MEND_MEND_H
#define FF_EXTRACT_MEND_MEND_H

#include "base/buffer.h"
#include "extract/mend/listed_words.h"
#include "extract/mend/quoted.h"

typedef enum ff_mend_end {
    FF_MEND_GOING, /* The source is starved. */
    FF_MEND_DONE,
    FF_MEND_CUT_OFF,
    FF_MEND_BROKEN,
    FF_MEND_UNCLEAR,   /* It reads in two ways. */
    FF_MEND_ABANDONED, /* It was part of reasoning, which ends at `at`. */
    FF_MEND_TOO_DEEP,
    FF_MEND_NO_MEMORY
} ff_mend_end;

typedef struct ff_mend {
    const char *kind;
    size_t offset;
} ff_mend;

/* A number whose JSON is not how the reply spelt it. */
typedef struct ff_respelling {
    size_t json_offset;
    size_t start;
    size_t end;
} ff_respelling;

/* The closer of a list that has no brackets */
#define FF_NO_CLOSER '\n'

/* An open container. */
typedef struct ff_mend_frame {
    char closer;
    bool doubled; /* It opened with two braces. */
    bool has_comma;
    bool has_semicolon;
    bool has_delimited_entry; /* A string in quotes, or a container */
    size_t count;             /* Of the entries that have begun */
    size_t offset;            /* Of its opening bracket */
    /* In the JSON: where it starts, and where its latest key does */
    size_t json_start;
    size_t key_start;
    size_t key_end;
} ff_mend_frame;

typedef struct ff_mender ff_mender;

/* During each call the JSON ends with NUL, and is padded. */
typedef struct ff_mend_observer {
    /* The last frame has just opened. */
    void (*opened)(void *user, const ff_mender *mender);
    /* The JSON from `json_start` is a whole value: the last frame's latest entry, or the root. */
    void (*completed)(void *user, const ff_mender *mender, size_t json_start);
    void *user;
} ff_mend_observer;

typedef enum ff_expectation {
    FF_EXPECT_VALUE,
    FF_EXPECT_ENTRY,
    FF_EXPECT_LINE, /* Of a list that has no brackets */
    FF_EXPECT_COLON,
    FF_EXPECT_STRING_END,
    FF_EXPECT_NOTHING
} ff_expectation;

/* What a starved mender must see before it can finish another value. */
typedef enum ff_awaited {
    FF_AWAITS_UNKNOWN,
    FF_AWAITS_VALUE_END, /* A comma, a bracket or the end of a line */
    FF_AWAITS_COLON,     /* A bracket, the end of a line, or the colon of the next key */
    FF_AWAITS_ENTRY      /* Any of those, or the start of the next entry */
} ff_awaited;

/* What one value has shown so far. */
typedef struct ff_mend_state {
    size_t start;
    size_t at;
    size_t depth;
    size_t mend_count;
    size_t respelling_count;
    ff_expectation expects;
    size_t comma;       /* One that no entry has followed yet, or 0 */
    size_t extra_comma; /* A second one, or 0 */
    const char *fault;  /* Why it failed at `at` */
    /* The first thing that has no sure value, such as NaN or an ellipsis, and what is wrong */
    size_t gap;
    const char *gap_fault;
    formfit_status gap_status;
    bool is_evident; /* It is too like JSON to be prose that happens to have a bracket. */
    bool is_done;
    bool has_bare_words;
    bool has_quotes;
    bool has_lines; /* It is a list of objects on lines of their own. */
    bool is_block_quoted;
    size_t guess; /* A bracket that could also have been mended elsewhere, or 0 */
    bool overran; /* Brackets followed the one that closed it. */
    bool is_nested;
    bool has_resumed;    /* An entry has followed an object. */
    size_t closed_early; /* Where an outer bracket closed an inner container too, or 0 */
    bool went_on;        /* An entry followed that. */
} ff_mend_state;

/* Start one with ff_mender_init(). */
struct ff_mender {
    ff_mend_state state;
    ff_quoted string;
    ff_buffer json;
    ff_mend *mends;
    ff_respelling *respellings;
    ff_mend_frame *frames;
    size_t mend_capacity;
    size_t respelling_capacity;
    size_t frame_capacity;
    size_t most_depth;
    const ff_mend_observer *observer; /* Or NULL */
    ff_listed_words *listed_words;    /* Or NULL */
    const ff_mender *earlier;         /* One that has already read the same text, or NULL */
    bool joins_lines;                 /* Objects on lines of their own make a list. */
    /* The source is growing, and nobody needs to see part of an entry. So a short one may be left
     * unread until all of it has come, and `awaited` is then set. */
    bool is_patient;
    ff_awaited awaited;
};

void ff_mender_init(ff_mender *mender, const formfit_allocator *allocator, size_t most_depth);

/* One that will read as `model` does, and has begun on the same value. */
void ff_mender_init_like(ff_mender *mender, const ff_mender *model);
void ff_mender_free(ff_mender *mender);

/* Starts on the value at `at`. */
void ff_mender_begin(ff_mender *mender, size_t at);

/* Passes over the value that it has begun on, which is `json`. It writes nothing. */
void ff_mender_take_strict(ff_mender *mender, ff_text json);

/* Reads as far as it can. After FF_MEND_DONE, `state.at` is where the value ends. */
ff_mend_end ff_mender_run(ff_mender *mender, ff_source *source);

/* In plain.c: the part of that which is quick and cannot fail, for a mender that expects an entry
 * or its value. One that has set `awaited` does. */
void ff_take_plain_entries(ff_mender *mender, ff_source *source);

/* Mends `text`, which must hold one value and nothing else, with no gap in it. */
ff_mend_end ff_mend_whole(ff_mender *mender, ff_text text);

FF_INLINE void ff_add_mend(ff_mender *mender, const char *kind, size_t offset) {
    if (FF_RESERVE(mender->json.allocator, mender->mends, mender->mend_capacity,
                   mender->state.mend_count + 1)) {
        mender->mends[mender->state.mend_count++] = (ff_mend){kind, offset};
    } else {
        mender->json.failed = true;
    }
}

/* If `earlier` finished with the container that it has begun on, and had to mend it, takes over
 * that work and returns true. */
bool ff_mender_take_earlier(ff_mender *mender);

#endif
