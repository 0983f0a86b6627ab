#include <formfit/http.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/text.h"
#include "http/curl.h"

enum {
    POLL_MILLISECONDS = 50,
    CONNECT_SECONDS = 30
};

/* When the run wants no more, the body's end may still be on its way. Waiting this long for it
 * keeps the connection for the next call. */
static const double linger_seconds = 0.02;

struct formfit_http {
    ff_curl curl;
    CURLM *multi; /* NULL without libcurl */
    CURL *easy;
    formfit_http_options options;
    char error[CURL_ERROR_SIZE];
};

typedef struct transfer {
    formfit_http *http;
    formfit_run *run;
    double heard;     /* When a byte last moved */
    double satisfied; /* When the run wanted no more, or 0 */
    curl_off_t sent;
} transfer;

/* This library sees only the public names of libformfit. */
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static size_t take_header(char *line, size_t size, size_t length, void *user) {
    (void)size;
    transfer *t = user;
    t->heard = now();
    const char *colon = memchr(line, ':', length);
    if (colon) {
        ff_text name = {line, (size_t)(colon - line)};
        ff_text value = {colon + 1, length - name.length - 1};
        formfit_run_header(t->run, name, value);
        return length;
    }
    long status = 0;
    t->http->curl.easy_getinfo(t->http->easy, CURLINFO_RESPONSE_CODE, &status);
    if (status >= 200) {
        formfit_run_status(t->run, (int)status);
    }
    return length;
}

static size_t take_body(char *bytes, size_t size, size_t length, void *user) {
    (void)size;
    transfer *t = user;
    t->heard = now();
    if (t->satisfied == 0 && !formfit_run_feed(t->run, bytes, length)) {
        t->satisfied = t->heard;
    }
    return t->satisfied > 0 && t->heard - t->satisfied > linger_seconds ? 0 : length;
}

static bool set_lasting_options(formfit_http *http, const char *ca_file) {
    static const struct {
        CURLoption option;
        long value;
    } numbers[] = {
        {CURLOPT_NOSIGNAL, 1},
        {CURLOPT_SSL_VERIFYPEER, 1},
        {CURLOPT_SSL_VERIFYHOST, 2},
        {CURLOPT_FOLLOWLOCATION, 0},
        {CURLOPT_TCP_KEEPALIVE, 1},
        {CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS},
        {CURLOPT_SUPPRESS_CONNECT_HEADERS, 1},
    };
    const ff_curl *curl = &http->curl;
    bool set = !ca_file || curl->easy_setopt(http->easy, CURLOPT_CAINFO, ca_file) == CURLE_OK;
    for (size_t i = 0; i < FF_COUNT(numbers); i++) {
        set = set && curl->easy_setopt(http->easy, numbers[i].option, numbers[i].value) == CURLE_OK;
    }
    curl->easy_setopt(http->easy, CURLOPT_ERRORBUFFER, http->error);
    curl->easy_setopt(http->easy, CURLOPT_HEADERFUNCTION, take_header);
    curl->easy_setopt(http->easy, CURLOPT_WRITEFUNCTION, take_body);
    curl->easy_setopt(http->easy, CURLOPT_ACCEPT_ENCODING, "");
    return set;
}

formfit_http *formfit_http_new(const formfit_http_options *options) {
    formfit_http *http = calloc(1, sizeof *http);
    if (!http || !ff_curl_load(&http->curl)) {
        return http;
    }
    http->options = options ? *options : (formfit_http_options){0};
    http->multi = http->curl.multi_init();
    http->easy = http->curl.easy_init();
    if (!http->multi || !http->easy || !set_lasting_options(http, http->options.ca_file)) {
        formfit_http_free(http);
        return NULL;
    }
    return http;
}

void formfit_http_free(formfit_http *http) {
    if (http && http->easy) {
        http->curl.easy_cleanup(http->easy);
    }
    if (http && http->multi) {
        http->curl.multi_cleanup(http->multi);
    }
    free(http);
}

static bool add_header(const ff_curl *curl, struct curl_slist **list, const char *name,
                       const char *mark, const char *value) {
    size_t size = strlen(name) + strlen(mark) + strlen(value) + 1;
    char *line = malloc(size);
    if (!line) {
        return false;
    }
    snprintf(line, size, "%s%s%s", name, mark, value);
    struct curl_slist *longer = curl->slist_append(*list, line);
    free(line);
    *list = longer ? longer : *list;
    return longer;
}

static bool prepare(transfer *t, const formfit_request *request, struct curl_slist **headers) {
    const ff_curl *curl = &t->http->curl;
    CURL *easy = t->http->easy;
    /* To libcurl, "Name:" removes a header and "Name;" sends an empty one. */
    bool ready = add_header(curl, headers, "Expect", ":", "");
    for (size_t i = 0; ready && i < request->header_count; i++) {
        const formfit_header *header = &request->headers[i];
        ready = add_header(curl, headers, header->name, *header->value ? ": " : ";", header->value);
    }
    t->http->error[0] = '\0';
    curl->easy_setopt(easy, CURLOPT_HTTPHEADER, *headers);
    curl->easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
    curl->easy_setopt(easy, CURLOPT_POSTFIELDS, request->body.data);
    curl->easy_setopt(easy, CURLOPT_HEADERDATA, t);
    curl->easy_setopt(easy, CURLOPT_WRITEDATA, t);
    return ready && curl->easy_setopt(easy, CURLOPT_URL, request->url) == CURLE_OK &&
           curl->multi_add_handle(t->http->multi, easy) == CURLM_OK;
}

static formfit_ending ending_of(formfit_http *http, CURLcode code) {
    const char *detail = http->error[0] ? http->error : http->curl.easy_strerror(code);
    switch (code) {
    case CURLE_OK:
        return (formfit_ending){.end = FORMFIT_END_DONE};
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return (formfit_ending){.end = FORMFIT_END_DROPPED, .detail = detail};
    default:
        return (formfit_ending){.end = FORMFIT_END_FAILED, .detail = detail};
    }
}

static bool is_cancelled(const formfit_http *http) {
    return http->options.cancelled && http->options.cancelled(http->options.user);
}

/* Returns early if a connection is ready. */
static void pause_until(formfit_http *http, double time) {
    double milliseconds = FF_MIN((time - now()) * 1000 + 1, POLL_MILLISECONDS);
    http->curl.multi_poll(http->multi, NULL, 0, (int)FF_MAX(milliseconds, 0), NULL);
}

static formfit_ending follow(transfer *t, const formfit_request *request) {
    formfit_http *http = t->http;
    const ff_curl *curl = &http->curl;
    double started = t->heard = now();
    while (!is_cancelled(http)) {
        int count;
        if (curl->multi_perform(http->multi, &count) != CURLM_OK) {
            return ending_of(http, CURLE_FAILED_INIT);
        }
        const CURLMsg *done = curl->multi_info_read(http->multi, &count);
        if (done) {
            return ending_of(http, t->satisfied > 0 ? CURLE_OK : done->data.result);
        }
        curl_off_t before = t->sent;
        curl->easy_getinfo(http->easy, CURLINFO_SIZE_UPLOAD_T, &t->sent);
        t->heard = t->sent > before ? now() : t->heard;

        double limit = t->heard + request->stall_seconds;
        if (t->satisfied > 0) {
            limit = t->satisfied + linger_seconds;
        } else if (request->timeout_seconds > 0) {
            limit = FF_MIN(limit, started + request->timeout_seconds);
        }
        if (now() >= limit) {
            return (formfit_ending){.end =
                                        t->satisfied > 0 ? FORMFIT_END_DONE : FORMFIT_END_TIMEOUT};
        }
        pause_until(http, limit);
    }
    return (formfit_ending){.end = FORMFIT_END_CANCELLED};
}

formfit_ending formfit_http_infer(void *client, const formfit_request *request, formfit_run *run) {
    formfit_http *http = client;
    const char *fault = NULL;
    if (!http || !request->url) {
        fault = "formfit_http_infer() needs a provider, and a client as its `user`";
    } else if (!http->multi) {
        fault = "libcurl 7.66 or later could not be loaded; install it (libcurl4 on Debian)";
    }
    if (fault) {
        return (formfit_ending){.end = FORMFIT_END_FAILED, .detail = fault};
    }
    for (double due = now() + request->wait_seconds; now() < due && !is_cancelled(http);) {
        pause_until(http, due);
    }
    transfer t = {.http = http, .run = run};
    struct curl_slist *headers = NULL;
    formfit_ending ending =
        prepare(&t, request, &headers) ? follow(&t, request) : ending_of(http, CURLE_OUT_OF_MEMORY);
    http->curl.multi_remove_handle(http->multi, http->easy);
    http->curl.slist_free_all(headers);
    return ending;
}
