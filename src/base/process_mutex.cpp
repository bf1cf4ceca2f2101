#include "base/process_mutex.h"

#include <pthread.h>

#include <thread>

#include "base/task_pool.h"

namespace tessera {
namespace {

// Held for reading with each ProcessMutex, and for writing across a fork.
pthread_rwlock_t fork_gate = PTHREAD_RWLOCK_INITIALIZER;

// A job of the pool may need a ProcessMutex, and the holder of one may need the pool. So neither is waited for while
// the other is held.
void before_fork() {
  for (hold_pool_at_rest(); pthread_rwlock_trywrlock(&fork_gate) != 0; hold_pool_at_rest()) {
    release_pool();
    std::this_thread::yield();
  }
}

void after_fork_in_parent() {
  pthread_rwlock_unlock(&fork_gate);
  release_pool();
}

// The child's thread has a new identity, so it cannot unlock what the parent locked.
void after_fork_in_child() {
  pthread_rwlock_init(&fork_gate, nullptr);
  restart_pool();
}

}  // namespace

void watch_for_forks() {
  [[maybe_unused]] static const int once = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void ProcessMutex::lock() {
  watch_for_forks();
  pthread_rwlock_rdlock(&fork_gate);
  mutex_.lock();
}

void ProcessMutex::unlock() {
  mutex_.unlock();
  pthread_rwlock_unlock(&fork_gate);
}

}  // namespace tessera
