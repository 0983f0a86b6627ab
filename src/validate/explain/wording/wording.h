/* The message of each kind of error. Each function appends one to the phrasing's buffer. */
#ifndef FF_VALIDATE_WORDING_WORDING_H
#define FF_VALIDATE_WORDING_WORDING_H

#include "validate/explain/branch.h"
#include "validate/explain/phrases.h"
#include "validate/explain/trail.h"

/* `frame` is the one whose value is at fault, on a trail. */
void ff_word_fault(ff_phrasing *p, const ff_frame *frame, const ff_fault *fault);

/* The frame's node is the schema `false`. `parent` is NULL at the root. */
void ff_word_forbidden(ff_phrasing *p, const ff_frame *frame, const ff_frame *parent);
void ff_word_negation(ff_phrasing *p, const ff_frame *frame, ff_evaluator *evaluator,
                      const ff_node *negated);

/* For want of anything more exact. */
void ff_word_mismatch(ff_phrasing *p, const ff_frame *frame);

/* The value fits two branches of a `oneOf`. */
void ff_word_overlap(ff_phrasing *p, const ff_frame *frame, const ff_step *step,
                     const uint32_t passing[2]);

/* Words a failed union as a whole. False, with nothing written, if the errors of the branch that
 * was meant say it better. */
bool ff_word_union(ff_phrasing *p, const ff_frame *frame, const ff_step *step,
                   const ff_meant *meant);

/* Adds what made a conditional subschema apply, where `frame` is for one, to a finished message. */
void ff_word_condition(ff_phrasing *p, const ff_frame *frame);

/* These are shared by the files that define the rest. */

/* What the message is about, if it needs saying, and "must ". */
void ff_put_must(const ff_phrasing *p, const ff_frame *frame);

/* What `count` members of an object at `level` are called, and a space. */
const char *ff_member_noun(const ff_phrasing *p, uint32_t level, size_t count);

/* What follows "must", such as `be at most 14`. */
void ff_put_demand(ff_phrasing *p, const ff_fault *fault);

/* ff_word_fault() and ff_put_demand() for `required` and for dependencies. */
void ff_word_missing(ff_phrasing *p, const ff_frame *frame, const ff_fault *fault);
void ff_put_missing_demand(ff_phrasing *p, const ff_fault *fault);

#endif
