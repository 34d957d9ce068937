/* A host that unloads a plugin, whose regions ran on a thread that lives on. Usage: unload PLUGIN
 */
#include "tests/programs/known.h"
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

static pthread_barrier_t step;

static void *use(void *plugin)
{
	void (*begin)(const char *) = dlsym(plugin, "topdown_begin"),
				 (*end)(void) = dlsym(plugin, "topdown_end");

	REQUIRE(begin && end);
	begin("plugin");
	chase();
	end();
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	usleep(1000);
	return NULL;
}

int main(int argc, char **argv)
{
	void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
	pthread_t thread;

	REQUIRE(plugin && pthread_barrier_init(&step, NULL, 2) == 0 &&
		pthread_create(&thread, NULL, use, plugin) == 0);
	pthread_barrier_wait(&step);
	REQUIRE(dlclose(plugin) == 0);
	pthread_barrier_wait(&step);
	pthread_join(thread, NULL);
	return 0;
}
