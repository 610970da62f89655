/* Counts the ticks of a process's processor time, and those at which the running thread holds the GIL.
 *
 * Linux sends SIGPROF to the thread that used the time. `gil.py` compiles this file and loads it.
 */
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

int PyGILState_Check(void);

atomic_long ticks, ticks_with_gil;

static void count(int signal) {
    ticks += 1;
    ticks_with_gil += PyGILState_Check();
}

void count_ticks(void) {
    struct sigaction action = {.sa_handler = count, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
}
