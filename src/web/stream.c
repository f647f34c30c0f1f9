#include "web/stream.h"

#include "base/text.h"

/* They cannot be displaced, and so must leave room for other requests. A page without one polls. */
#define STREAMS_MAX 96
#define PING_INTERVAL (25 * SECOND)
#define BLOCK_SIZE 256

#define GREETING "retry: 5000\n\n"
#define CHANGE "event: change\ndata: 1\n\n"
#define PING ": ping\n\n"

struct Stream {
	Exchange *exchange;
	const char *unsent; /* the rest of a message */
	bool owes_change;
	bool owes_ping;
	bool has_ended;
	Timer *ping;
	Reader *hangup; /* while it is suspended */
};

static void wake(Stream *stream) {
	reader_free(MOVE(stream->hangup));
	exchange_resume(stream->exchange);
}

/* The client has no more to say, so whatever comes from it is its end. */
static void on_hangup(void *userdata) {
	Stream *stream = userdata;

	stream->has_ended = true;
	wake(stream);
}

static void on_ping_due(void *userdata) {
	Stream *stream = userdata;

	/* It has not even taken the last one. */
	if (stream->owes_ping)
		shutdown(exchange_socket(stream->exchange), SHUT_RDWR);
	stream->owes_ping = true;
	timer_set(stream->ping, clock_now() + PING_INTERVAL);
	wake(stream);
}

static ssize_t fill(void *userdata, uint64_t position, char *block, size_t size) {
	Stream *stream = userdata;

	if (stream->has_ended)
		return MHD_CONTENT_READER_END_WITH_ERROR;
	if (!*stream->unsent && MOVE(stream->owes_change))
		stream->unsent = CHANGE;
	else if (!*stream->unsent && MOVE(stream->owes_ping))
		stream->unsent = PING;

	size_t length = strnlen(stream->unsent, size);
	for (size_t i = 0; i < length; i++)
		block[i] = *stream->unsent++;
	if (length > 0 || stream->exchange->is_suspended)
		return (ssize_t)length;
	if (reader_new(exchange_socket(stream->exchange), on_hangup, stream, &stream->hangup) < 0)
		return MHD_CONTENT_READER_END_WITH_ERROR;
	exchange_suspend(stream->exchange);
	return 0;
}

void serve_stream(Exchange *exchange) {
	Site *site = exchange->site;

	if (site->streams.count >= STREAMS_MAX) {
		respond_error(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "Too many streams are open");
		return;
	}
	Stream *stream = exchange->stream = NEW(Stream);
	*stream = (Stream){ exchange, GREETING, .ping = timer_new(on_ping_due, stream) };
	timer_set(stream->ping, clock_now() + PING_INTERVAL);
	list_append(&site->streams, &exchange->link);

	respond(exchange, MHD_HTTP_OK, "text/event-stream",
		MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, fill, stream, NULL));
	/* Or nginx would collect the events until its buffer is full. */
	set_header(exchange, "X-Accel-Buffering", "no");
}

void stream_free(Stream *stream) {
	if (!stream)
		return;
	list_remove(&stream->exchange->link);
	reader_free(stream->hangup);
	timer_free(stream->ping);
	free(stream);
}

void streams_announce_change(void *userdata) {
	Site *site = userdata;

	LIST_FOR_EACH (Exchange, exchange, site->streams) {
		exchange->stream->owes_change = true;
		wake(exchange->stream);
	}
}
