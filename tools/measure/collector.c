#include "tools/measure/collector.h"
#include "tools/measure/regions.h"
#include "tools/measure/tasks.h"
#include "topdown/link.h"
#include <errno.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct guest {
	int pid, tid; /* 0 if the thread's numbers are another namespace's */
	int arena;
	struct region_source source;
	struct counter *counter;
};

struct collector {
	int socket;
	struct watcher watcher;
	char token[TD_TOKEN_SIZE + 1];
	VEC(struct guest) guests;
	size_t sweep_at;
};

struct packet {
	struct td_message message;
	struct sockaddr_un sender;
	socklen_t sender_size;
	int pid;
	int fds[TD_LINK_MAX_FDS], fd_count;
	bool cut_short;
};

static void finish(struct session *session, struct guest *guest)
{
	regions_collect(session, guest->arena, &guest->source);
	close(guest->arena);
	if (guest->counter)
		counter_finish(session, guest->counter);
}

/* Lets go of the threads that have ended, so that descriptors do not pile up. */
static void sweep(struct session *session)
{
	struct collector *collector = session->collector;
	size_t kept = 0;

	vec_for_each(guest, &collector->guests) {
		if (regions_finished(guest->arena) ||
		    (guest->pid && tgkill(guest->pid, guest->tid, 0) && errno == ESRCH))
			finish(session, guest);
		else
			collector->guests.at[kept++] = *guest;
	}
	collector->guests.count = kept;
	collector->sweep_at = kept + 8 + kept / 4;
}

static void adopt_groups(struct session *session, struct guest *guest, const struct packet *packet)
{
	const struct td_layout *layout = &packet->message.layout;
	struct counter *counter = guest->counter = counter_new(session);
	const int *fd = packet->fds + 1;

	counter->overlay = true;
	counter->hybrid = layout->hybrid;
	counter->thread = guest->source.thread;
	counter->ignored = guest->source.ignored;
	for (unsigned i = 0; i < layout->group_count; i++) {
		struct counted_group counted = {.group.events = layout->groups[i].opened,
						.core = guest->source.cores[i]};
		int count = td_count_bits(counted.group.events);

		memcpy(counted.group.fds, fd, count * sizeof(*fd));
		fd += count;
		counter->read_last |= (counted.group.events & TD_ALL_METRICS) != 0;
		vec_push(&counter->groups, counted);
	}
}

/* Returns whether it kept the packet's descriptors. */
static bool welcome(struct session *session, struct packet *packet, uint32_t thread)
{
	struct td_message *message = &packet->message;
	bool same_namespace = packet->pid == message->pid;
	struct guest guest = {same_namespace ? message->pid : 0,
			      message->tid,
			      packet->fds[0],
			      {.thread = thread, .ignored = message->own_events ? TD_EXTRAS : 0}};
	int expected = 1;

	if (!regions_accept_layout(session->table, &message->layout, &guest.source))
		return false;
	for (unsigned i = 0; i < message->layout.group_count; i++)
		expected += td_count_bits(message->layout.groups[i].opened);
	if (packet->fd_count != expected)
		return false;
	if (message->own_scope) {
		table_note(session->table,
			   "The program chose another scope for libtopdown, so its regions are "
			   "left out, and the coverage shows what it took from the total.");
		return false;
	}
	session->opening += message->opening_ns;
	if (expected > 1)
		adopt_groups(session, &guest, packet);
	vec_push(&session->collector->guests, guest);
	if (session->collector->guests.count > session->collector->sweep_at)
		sweep(session);
	return true;
}

static bool take(struct session *session, struct packet *packet)
{
	struct td_message *message = &packet->message;
	uint32_t thread = 0;

	/* Anyone can find the socket; only the program knows the token. */
	if (memcmp(message->token, session->collector->token, TD_TOKEN_SIZE) != 0)
		return false;
	if (message->version != TD_LINK_VERSION) {
		table_note(session->table, "The program's libtopdown is of another version, so its "
					   "regions are left out.");
		return false;
	}
	if (session->tasks && packet->pid == message->pid)
		thread = tasks_release(session, message->pid, message->tid);
	if (message->kind == TD_CLAIM)
		sendto(session->collector->socket, "", 1, MSG_DONTWAIT,
		       (struct sockaddr *)&packet->sender, packet->sender_size);
	if (message->kind == TD_FAILED)
		table_note(session->table, "Some threads' regions were not measured: %.*s.",
			   (int)sizeof(message->text), message->text);
	if (packet->cut_short)
		table_note(session->table,
			   "Some threads' regions were lost: out of file descriptors. Fix: raise "
			   "the hard limit with ulimit -n.");
	return packet->fd_count && !packet->cut_short && welcome(session, packet, thread);
}

static bool receive(int socket, struct packet *packet)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(packet->fds)) + CMSG_SPACE(sizeof(struct ucred))];
	} control;
	struct iovec body = {&packet->message, sizeof(packet->message)};
	struct msghdr header = {&packet->sender, sizeof(packet->sender), &body, 1,
				&control,	 sizeof(control)};

	*packet = (struct packet){0};
	if (recvmsg(socket, &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
		return false;
	packet->sender_size = header.msg_namelen;
	packet->cut_short = header.msg_flags & MSG_CTRUNC;
	for (struct cmsghdr *part = CMSG_FIRSTHDR(&header); part;
	     part = CMSG_NXTHDR(&header, part)) {
		size_t size = part->cmsg_len - CMSG_LEN(0);

		if (part->cmsg_type == SCM_CREDENTIALS) {
			memcpy(&packet->pid, CMSG_DATA(part), sizeof(packet->pid));
		} else if (part->cmsg_type == SCM_RIGHTS && size <= sizeof(packet->fds)) {
			memcpy(packet->fds, CMSG_DATA(part), size);
			packet->fd_count = (int)(size / sizeof(int));
		}
	}
	return true;
}

static void drain(void *context, bool hung_up)
{
	struct session *session = context;
	struct packet packet;

	for (int turn = 0; turn < 1024 && receive(session->collector->socket, &packet); turn++)
		if (!take(session, &packet))
			for (int i = 0; i < packet.fd_count; i++)
				close(packet.fds[i]);
}

static void set_variable(const char *name, const char *value)
{
	if (value ? setenv(name, value, 1) : unsetenv(name))
		must(NULL);
}

static void pass_on_options(const struct session *session)
{
	const struct options *options = session->options;
	const struct topdown_options *counting = &options->counting;

	if (counting->method)
		set_variable("TOPDOWN_METHOD",
			     (const char *[]){NULL, "metrics", "counters"}[counting->method]);
	if (counting->level)
		set_variable("TOPDOWN_LEVEL", (const char *[]){NULL, "1", "2"}[counting->level]);
	set_variable("TOPDOWN_SCOPE", session->table->scope);
	set_variable("TOPDOWN_EVENTS", counting->events);
	set_variable(TD_CLAIM_VARIABLE, session->thread_plan ? "1" : NULL);
	/* A thread's counters can serve samples or regions, not both. */
	if (session->plan && options->per_function)
		set_variable("TOPDOWN_OFF", "the counters are taken by topdown --per-function");
}

void collector_open(struct session *session)
{
	struct collector *collector = session->collector = allocate(1, sizeof(*collector));
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	socklen_t size = sizeof(address);
	unsigned long long secret[2];
	char link[sizeof(address) + sizeof(collector->token)];

	collector->socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (collector->socket < 0 || getrandom(secret, sizeof(secret), 0) != sizeof(secret) ||
	    setsockopt(collector->socket, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) ||
	    bind(collector->socket, (struct sockaddr *)&address, sizeof(sa_family_t)) ||
	    getsockname(collector->socket, (struct sockaddr *)&address, &size))
		fail("cannot listen for the program's regions: %s", strerror(errno));
	snprintf(collector->token, sizeof(collector->token), "%016llx%016llx", secret[0],
		 secret[1]);
	snprintf(link, sizeof(link), "%s:%s", address.sun_path + 1, collector->token);
	set_variable(TD_LINK_VARIABLE, link);
	pass_on_options(session);
	collector->watcher = (struct watcher){drain, session};
	loop_watch(session->loop, collector->socket, &collector->watcher);
}

void collector_close(struct session *session)
{
	struct collector *collector = session->collector;

	drain(session, false);
	close(collector->socket);
	vec_for_each(guest, &collector->guests)
		finish(session, guest);
	free(collector->guests.at);
	free(collector);
	session->collector = NULL;
}
