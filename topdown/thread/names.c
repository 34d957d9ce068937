#include "topdown/thread/names.h"
#include "topdown/arena.h"
#include <stdlib.h>
#include <string.h>

/* A program that makes up names for ever must not take memory for ever. */
enum {
	BUCKETS = 1 << 14,
	MOST = 1 << 18
};

static const struct td_name *names[BUCKETS];
static const struct td_path *paths[BUCKETS];
static uint64_t name_count, path_count;

static uint64_t mix(uint64_t value)
{
	value *= 0x9e3779b97f4a7c15;
	return value ^ value >> 32;
}

static uint64_t hash_text(const char *text, size_t length)
{
	uint64_t hash = length, word = 0;

	for (; length >= sizeof(word); text += sizeof(word), length -= sizeof(word)) {
		memcpy(&word, text, sizeof(word));
		hash = mix(hash ^ word);
	}
	for (word = 0; length; length--)
		word = word << 8 | (unsigned char)*text++;
	return mix(mix(hash ^ word));
}

const struct td_name *td_name_of(const char *text)
{
	size_t length = strnlen(text, TD_NAME_SIZE - 1);
	uint64_t hash = hash_text(text, length);
	const struct td_name **bucket = &names[hash % BUCKETS],
			     *head = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
	struct td_name *made = NULL;

	do {
		for (const struct td_name *name = head; name; name = name->next) {
			if (name->hash == hash &&
			    strncmp(name->text, text, TD_NAME_SIZE - 1) == 0) {
				if (made)
					free(made);
				return name;
			}
		}
		if (!made && (__atomic_add_fetch(&name_count, 1, __ATOMIC_RELAXED) > MOST ||
			      !(made = calloc(1, sizeof(*made) + length + 1))))
			return NULL;
		made->hash = hash;
		made->next = head;
		memcpy(made->text, text, length);
	} while (!__atomic_compare_exchange_n(bucket, &head, made, false, __ATOMIC_RELEASE,
					      __ATOMIC_ACQUIRE));
	return made;
}

/* `shown` is NULL for a path that is shown as itself. */
static const struct td_path *intern(const struct td_path *parent, const struct td_name *name,
				    const struct td_path *shown)
{
	const struct td_path **bucket = &paths[mix((uintptr_t)parent + name->hash) % BUCKETS],
			     *head = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
	struct td_path *made = NULL;

	do {
		for (const struct td_path *path = head; path; path = path->next) {
			if (path->parent == parent && path->name == name) {
				free(made);
				return path;
			}
		}

		uint64_t serial = __atomic_add_fetch(&path_count, 1, __ATOMIC_RELAXED);

		if (!made && (serial > MOST || !(made = malloc(sizeof(*made)))))
			return NULL;
		*made = (struct td_path){head,		parent, name,
					 shown ?: made, serial, parent ? parent->depth + 1 : 1};
	} while (!__atomic_compare_exchange_n(bucket, &head, made, false, __ATOMIC_RELEASE,
					      __ATOMIC_ACQUIRE));
	return made;
}

const struct td_path *td_path_of(const struct td_path *parent, const struct td_name *name)
{
	if (parent && parent->name == name)
		return intern(parent, name, parent->shown);
	if (!parent || parent->shown == parent)
		return intern(parent, name, NULL);

	const struct td_path *shown = intern(parent->shown, name, NULL);

	return shown ? intern(parent, name, shown) : NULL;
}
