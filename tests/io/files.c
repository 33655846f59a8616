/* Reading whole files, and writing files that appear only when complete. */
#include "io/meshes.h"

#include "base/file.h"
#include "io/pending_file.h"
#include "support/tap.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void require_system(bool succeeded)
{
    tap_require(succeeded ? SUMAC_OK : SUMAC_ERROR_FILE, test_context());
}

static bool holds(const char *path, const char *text)
{
    size_t size;
    char *const bytes = load_file(path, &size);
    const bool is_same = size == strlen(text) && strcmp(bytes, text) == 0;
    free(bytes);
    return is_same;
}

static mode_t mode_of(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0 ? facts.st_mode : 0;
}

static sumac_status write_pending(const char *path, const char *text, bool commit)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &test_context()->error;
    smc_pending_file file = {0};
    SMC_TRY(smc_pending_file_open(&file, path, error));
    (void)fputs(text, file.stream);
    SMC_TRY(smc_pending_file_finish(&file, error));
    if (commit)
        SMC_TRY(smc_pending_file_commit(&file, error));
done:
    smc_pending_file_discard(&file);
    return status;
}

static void check_unreadable(const char *path, const char *message, const char *test_name)
{
    char *bytes;
    size_t size;
    const sumac_status status = smc_file_read(path, &bytes, &size, &test_context()->error);
    tap_fails(status, SUMAC_ERROR_FILE, last_message(), message, "reading %s", test_name);
    free(bytes);
}

static void check_unwritable(const char *path, const char *message, const char *test_name)
{
    const sumac_status status = write_pending(path, "new", true);
    tap_fails(status, SUMAC_ERROR_FILE, last_message(), message, "writing to %s", test_name);
}

static void test_refusals(void)
{
    require_system(mkdir("folder", 0700) == 0 && symlink("loop", "loop") == 0);
    check_unreadable("absent", "absent: cannot read: No such file", "a missing file");
    check_unreadable("folder", "folder: is a folder", "a folder");
    check_unreadable("", "is empty", "an empty name");
    check_unwritable("absent/file", "absent/file: cannot write: No such file", "a missing folder");
    check_unwritable("folder", "folder: is a folder", "a folder");
    check_unwritable("loop", "loop: cannot write: Too many levels", "a loop of links");
    check_unwritable("", "is empty", "an empty name");
    if (S_ISCHR(mode_of("/dev/full")))
        check_unwritable("/dev/full", "/dev/full: cannot write: the disk is full", "a full disk");
    else
        tap_skip("there is no /dev/full", "writing to a full disk");
}

static void test_permissions(void)
{
    /* Root may read and write anything, so it takes these tests as an ordinary user. */
    enum { NOBODY = 65534 };
    const uid_t user = geteuid();
    if (user == 0 && (chown(".", NOBODY, (gid_t)-1) != 0 || seteuid(NOBODY) != 0)) {
        tap_skip("root cannot become another user", "permissions are respected");
        return;
    }
    tap_write_file("locked", "old", 3);
    require_system(chmod("locked", 0) == 0);
    check_unreadable("locked", "locked: cannot read: Permission denied", "without permission");
    check_unwritable("locked", "locked: cannot write: Permission denied", "a read-only file");
    require_system(seteuid(user) == 0);
}

static void test_replacing(void)
{
    (void)umask(027);
    tap_ok(write_pending("file", "old", true) == SUMAC_OK && holds("file", "old") &&
               mode_of("file") == (S_IFREG | 0640),
           "a new file honours the umask");
    tap_ok(write_pending("file", "new", false) == SUMAC_OK && holds("file", "old"),
           "a discarded file leaves its target as it was");
    require_system(chmod("file", 0604) == 0);
    tap_ok(write_pending("file", "new", true) == SUMAC_OK && holds("file", "new") &&
               mode_of("file") == (S_IFREG | 0604),
           "a replaced file keeps its permissions");

    require_system(mkdir("links", 0700) == 0 && symlink("../file", "links/old") == 0 &&
                   symlink("target", "links/dangling") == 0);
    tap_ok(write_pending("links/old", "linked", true) == SUMAC_OK && holds("file", "linked") &&
               S_ISLNK(mode_of("links/old")),
           "a link stays, and its target is replaced");
    tap_ok(write_pending("links/dangling", "made", true) == SUMAC_OK &&
               holds("links/target", "made"),
           "a link's missing target is made");

    glob_t found;
    tap_ok(glob(".sumac*", 0, NULL, &found) == GLOB_NOMATCH, "no temporary file is left");
    globfree(&found);
}

static void test_open_descriptor(void)
{
    tap_write_file("log", "first ", 6);
    const int descriptor = open("log", O_WRONLY | O_APPEND);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    tap_ok(write_pending(path, "second", true) == SUMAC_OK && holds("log", "first second"),
           "a redirected descriptor is appended to, not replaced");
    (void)close(descriptor);
}

static void test_fifo(void)
{
    static char text[300000];
    memset(text, 'x', sizeof text - 1);
    require_system(mkfifo("fifo", 0600) == 0);
    const pid_t writer = fork();
    require_system(writer >= 0);
    if (writer == 0)
        _exit((int)write_pending("fifo", text, true));
    const bool arrived = holds("fifo", text);
    int result = -1;
    (void)waitpid(writer, &result, 0);
    tap_ok(arrived && result == 0 && S_ISFIFO(mode_of("fifo")),
           "a FIFO is written in place, and read to its end");
}

int main(void)
{
    require_system(chdir(tap_scratch_path(".")) == 0);
    test_refusals();
    test_permissions();
    test_replacing();
    test_open_descriptor();
    test_fifo();
    return tap_done();
}
