/*
 * Linked into the arm64 unit tests. Criterion executes its own program again for each test,
 * which a kernel without binfmt_misc refuses; this starts the emulator on it instead.
 */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EMULATOR "/usr/bin/qemu-aarch64"
#define MAX_WORDS 256

__attribute__((visibility("default"))) int execve(const char *path, char *const argv[],
						  char *const envp[])
{
	char *words[MAX_WORDS] = {EMULATOR, "-0", argv[0], (char *)path};
	size_t count = 4;

	syscall(SYS_execve, path, argv, envp);
	if (errno != ENOEXEC)
		return -1;
	for (char *const *word = argv + 1; *word; word++) {
		if (count == MAX_WORDS - 1) {
			errno = E2BIG;
			return -1;
		}
		words[count++] = *word;
	}
	return syscall(SYS_execve, EMULATOR, words, envp);
}
