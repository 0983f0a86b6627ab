#include "extract/choose/sentences.h"

#include "extract/mend/source.h"

/* Spaces divide the cues. One in ASCII is a whole word in either case; any other may stand within a
 * word. `a_b` is two words, `#` a digit and `a*` a stem. `^a` opens its sentence, `a$` is its last
 * word, and `a,` stands before punctuation. */
static const struct {
    unsigned sense;
    const char *cues;
} vocabulary[] = {
    {FF_DISOWNS,
     "an_example a_sample example_# dummy made_up made_it_up invented fabricated fictional "
     "fictitious not_real not_be_used just_to_show only_to_show hypothetical* placeholder* "
     "please_paste please_provide please_send please_upload please_share please_attach send_me "
     "once_you from_now_on ready_when say_continue part_#_of will_follow next_message "
     "ein_beispiel un_ejemplo un_exemple um_exemplo un_esempio の例 请提供 示例"},
    {FF_ILLUSTRATES,
     "example* e_g for_instance such_as something_like a_template sample_out* illustrat* "
     "mock_data typical* might ^please a_blank to_fill can_fill fill_in_th* fill_out will_answer "
     "will_reply will_respond should_look this_shape this_form* beispiel* ejemplo* exempl* "
     "esempi* voorbeeld* ример przykład örnek 例： 例: 例如 下格式 existing "
     "error$ exception$ traceback$ 例え 예시 valid_values options_are allowed"},
    {FF_NAMES_TASK,
     "this_example your_example the_example example_com example_org please_find please_see"},
    {FF_QUOTES,
     "input original before previous* earlier old current draft attempt sample template expected "
     "format$ wrong incorrect bad error not never don_t avoid observation sent wrote gave "
     "provided said says contains tool_res* function_res* ^document$ it_reads"},
    {FF_ASSERTS, "is$ are$ be$ get$ gives$ use$ so$ extracted$ answer$ result$ boxed$"},
    {FF_DOUBTS,
     "not never no t cannot if unless without but would could maybe perhaps instead was were wrong "
     "incorrect current* previous* earlier original* old allowed valid options says said error "
     "mistake like$ as$ in$"},
    {FF_SUPPOSES, "if advice be_able be_valid be_easy 如有 如果 如需 若"},
    {FF_IMAGINES, "would could will ll like"},
    {FF_IS_UNABLE, "i_cannot i_can_t i_m_unable i_am_unable i_have_not i_haven_t i_won_t i_need"},
    {FF_IS_ALTERNATIVE, "^or ^alternatively"},
    {FF_RETRACTS,
     "wait, sorry, apologies, actually, oops hmm ^but ^actually ^oh ^no, ^correction, ^edit, "
     "^update, ^ps ^change ^replace ^remove ^drop ^swap ^ignore ignore_th* ignore_it "
     "please_ignore disregard never_mind kidding second_thought should_be let_me_re* let_me_fix "
     "let_me_correct that_back wait_no hold_on hang_on i_forgot i_mis* this_is_not tell_me_wh* "
     "not_use_it not_use_th* t_use_it t_use_th* wait_that wait_i ^make_that scratch_that "
     "on_reflection or_rather my_bad made_an_error me_for_the_rest be_continued ^nope ^hm "
     "^corrected, ^pardon, ^nein, ^non, ^warte ^espera, ^Нет 是错的"},
    {FF_FAULTS,
     "wrong incorrect* mistake typo inaccurate untrue guess not_sure truncated continued falsch* "
     "korrektur faux erreur correcci* errad* sbagli* еверн шибк справлен 不对 "
     "更正 忽略 訂正 間違 틀렸"},
    {FF_IS_OWN, "i my above ^that ^this ^these this_is"},
    {FF_POINTS_BACK, "that, this, above,"},
    {FF_OPENS_WITH_THAT, "^that"},
    {FF_ASKS, "^what ^which ^who ^where could_you can_you you_mean"},
    {FF_GOES_ON,
     "^here ^so ^thus ^yes ^overall ^thanks ^hier ^aquí ^ici ^voilà ^其中 based from "
     "json_format required_format requested_format your_format action tool_input else next "
     "source* because since fields keys confidence"},
    {FF_ANNOUNCES,
     "correct* fix* actually wait sorry oops apolog* final no updated revised mean* rather again "
     "over instead valid mistake should here answer result output"},
};

/* By the first three bytes of a word. */
FF_INLINE size_t bucket_of(ff_text text) {
    size_t hash = 0;
    for (size_t at = 0;
         at < FF_MIN(text.length, 3) && (ff_is_letter(text.data[at]) || text.data[at] & 0x80);
         at++) {
        hash = hash * 37 + (size_t)(text.data[at] & 0x5F);
    }
    return hash % FF_CUE_BUCKETS;
}

static void build(ff_cue_index *index) {
    for (size_t i = 0; i < FF_COUNT(vocabulary); i++) {
        ff_text rest = ff_text_of(vocabulary[i].cues);
        for (ff_text cue; index->count < FF_MOST_CUES && ff_split(&rest, ' ', &cue);) {
            uint16_t *first = &index->first[bucket_of(ff_text_from(cue, cue.data[0] == '^'))];
            index->cues[index->count].text = cue.data;
            index->cues[index->count].sense = vocabulary[i].sense;
            index->cues[index->count].next = *first;
            *first = ++index->count;
        }
    }
}

/* Whether `text` starts with `cue`. */
static bool matches(ff_text text, const char *cue) {
    size_t at = 0;
    for (; *cue && !ff_is_among(*cue, " *$,"); cue++) {
        size_t start = at;
        while (*cue == '_' && at < text.length && !ff_is_alphanumeric(text.data[at])) {
            at++;
        }
        at += *cue == '#' && ff_is_digit(ff_byte_at(text, at));
        if (at == start && (at == text.length || ff_lower(text.data[at++]) != *cue)) {
            return false;
        }
    }
    ff_text rest = ff_text_from(text, at);
    int next = ff_byte_at(rest, 0);
    return *cue == '*' || !ff_is_letter(cue[-1]) ||
           (!ff_is_letter(next) &&
            (*cue != ',' || !(ff_is_among(next, " '") || ff_text_starts(rest, "’"))) &&
            (*cue != '$' || ff_next_word(&rest).length == 0));
}

/* Dashes, curly quotes, emoji and the punctuation of Chinese and Japanese divide words. */
FF_INLINE size_t divider_length(ff_text text, size_t at) {
    int c = ff_byte_at(text, at);
    if (c < 0xE2) {
        return c < 0x80 && c != FF_END && !ff_is_alphanumeric(c);
    }
    bool is_wide = c == 0xE2 || c == 0xEF || (c == 0xE3 && ff_byte_at(text, at + 1) == 0x80);
    return FF_MIN(c >= 0xF0 ? 4U : is_wide ? 3U : 0U, text.length - at);
}

ff_text ff_next_word(ff_text *text) {
    size_t start = 0;
    for (size_t length; (length = divider_length(*text, start)) > 0;) {
        start += length;
    }
    size_t end = start;
    while (end < text->length && (ff_is_letter(text->data[end]) || !divider_length(*text, end))) {
        end++;
    }
    ff_text word = {text->data + start, end - start};
    *text = ff_text_from(*text, end);
    return word;
}

/* Those of the cues that `text` starts with. */
FF_INLINE unsigned senses_at(const ff_cue_index *index, ff_text text, bool is_first) {
    unsigned senses = 0;
    uint16_t next = index->first[bucket_of(text)];
    for (; next; next = index->cues[next - 1].next) {
        const char *cue = index->cues[next - 1].text;
        senses |= matches(text, cue + (is_first && *cue == '^')) ? index->cues[next - 1].sense : 0;
    }
    return senses;
}

/* Whether a sentence ends with the byte at `at`. The stop of "e.g." ends none. */
FF_INLINE bool is_stop(ff_text text, size_t at) {
    char c = text.data[at];
    if (c == '.' || c == '!' || c == '?') {
        return ff_byte_at(text, at + 1) <= ' ' &&
               (at < 2 || text.data[at - 2] != '.' || text.data[at - 1] == '.');
    }
    return ff_is_continuation(c) && at >= 2 &&
           (ff_text_starts(ff_text_from(text, at - 2), "。") ||
            ff_text_starts(ff_text_from(text, at - 2), "！"));
}

ff_sentence ff_next_sentence(ff_cue_index *index, ff_text *text) {
    ff_sentence own = {.text.data = text->data};
    while (!own.has_stop && own.text.length < text->length &&
           text->data[own.text.length++] != '\n') {
        own.has_stop = is_stop(*text, own.text.length - 1);
    }
    *text = ff_text_from(*text, own.text.length);
    own.text = ff_text_trimmed(own.text);
    for (ff_text rest = own.text, word; (word = ff_next_word(&rest)).length > 0; own.words++) {
        if (index->count == 0) {
            build(index);
        }
        own.first_word = own.words == 0 ? word : own.first_word;
        ff_text onward = {word.data, word.length + rest.length};
        own.senses |= senses_at(index, onward, own.words == 0);
        bool is_ascii = (unsigned char)word.data[word.length - 1] < 0x80;
        for (size_t at = 1; !is_ascii && at < word.length; at++) {
            own.senses |= (unsigned char)word.data[at] >= 0xC0
                              ? senses_at(index, ff_text_from(onward, at), false)
                              : 0;
        }
    }
    return own;
}
