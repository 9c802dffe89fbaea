// An Objective-C runtime that does nothing but count, for programs on fixtures/objc/counting.h.
//
// It runs the program many times with different coin flips, and exits with 1 and a message if an
// object is used after its last release, dies before `expect_alive`, or leaks. A round reuses no
// memory, so a dead object is always seen to be dead.
#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

enum { ROUNDS = 200, SLOTS = 4, CAPACITY = 1 << 20, MAX_WEAK = 1 << 12 };

typedef struct Node {
  long count;
  struct Node *child;
} Node;

long child_offset __asm__("OBJC_IVAR_$_Node.child") = offsetof(Node, child);
Node *slots[SLOTS];
Node *watched;

// The first node is never alive. It is the child of every dead one, so that reading one is caught.
static Node nodes[CAPACITY];
static long node_count = 1;
static Node *pool[CAPACITY];
static long pool_size;
static Node **weak_variables[MAX_WEAK];
static long weak_count;
static long calls, pooled;
static unsigned long long dice;
static jmp_buf top;

void run(void);

static void fail(const char *what, const Node *node) {
  printf("%s: object %ld\n", what, (long)(node - nodes));
  exit(1);
}

static Node *alive(Node *node, const char *what) {
  if (node && node->count <= 0) fail(what, node);
  return node;
}

static Node *retain(Node *node) {
  if (alive(node, "retained after its last release")) node->count++;
  return node;
}

static void release(Node *node) {
  while (alive(node, "released after its last release") && --node->count == 0) {
    for (long i = 0; i < weak_count; i++)
      if (*weak_variables[i] == node) *weak_variables[i] = NULL;
    Node *child = node->child;
    node->child = &nodes[0];
    node = child;
  }
}

static void store(Node **variable, Node *owned) {
  Node *old = *variable;
  *variable = owned;
  release(old);
}

// Returned objects. As in Apple's runtime, one stays out of the pool only if the call that takes it
// over comes right after the call that returned it.

static Node *returned;
static char *return_address;

static void add_to_pool(Node *node) {
  if (pool_size == CAPACITY) fail("the pool is full", node);
  pool[pool_size++] = node;
  pooled++;
}

static void settle(void) {
  if (returned) add_to_pool(returned);
  returned = NULL;
}

static Node *autorelease(Node *node) {
  settle();
  if (alive(node, "autoreleased after its last release")) add_to_pool(node);
  return node;
}

static Node *hand_over(Node *node, char *address) {
  settle();
  return_address = address;
  return returned = alive(node, "returned after its last release");
}

static int take_over(Node *node, char *address) {
  if (!node || node != returned || address < return_address || address > return_address + 12)
    return 0;
  returned = NULL;
  return 1;
}

// The entry points of ARC.

#define CALLER ((char *)__builtin_return_address(0))

Node *objc_retain(Node *node) { return calls++, retain(node); }
void objc_release(Node *node) { calls++, release(node); }
Node *objc_autorelease(Node *node) { return calls++, autorelease(node); }
Node *objc_retainAutorelease(Node *node) { return calls++, autorelease(retain(node)); }
Node *objc_autoreleaseReturnValue(Node *node) { return calls++, hand_over(node, CALLER); }
void objc_storeStrong(Node **variable, Node *node) { calls++, store(variable, retain(node)); }

Node *objc_retainAutoreleaseReturnValue(Node *node) {
  return calls++, hand_over(retain(node), CALLER);
}

Node *objc_retainAutoreleasedReturnValue(Node *node) {
  return calls++, take_over(node, CALLER) ? node : retain(node);
}

Node *objc_claimAutoreleasedReturnValue(Node *node) {
  return calls++, take_over(node, CALLER) ? node : retain(node);
}

Node *objc_unsafeClaimAutoreleasedReturnValue(Node *node) {
  calls++;
  if (take_over(node, CALLER)) release(node);
  return node;
}

void *objc_autoreleasePoolPush(void) {
  calls++, settle();
  return &pool[pool_size];
}

void objc_autoreleasePoolPop(void *mark) {
  calls++, settle();
  while (&pool[pool_size] > (Node **)mark) release(pool[--pool_size]);
}

static long find_weak(Node **variable) {
  long index = 0;
  while (index < weak_count && weak_variables[index] != variable) index++;
  return index;
}

Node *objc_storeWeak(Node **variable, Node *node) {
  calls++;
  if (find_weak(variable) == weak_count) {
    if (weak_count == MAX_WEAK) fail("too many weak variables", node);
    weak_variables[weak_count++] = variable;
  }
  return *variable = alive(node, "stored weakly after its last release");
}

void objc_destroyWeak(Node **variable) {
  calls++;
  long index = find_weak(variable);
  if (index < weak_count) weak_variables[index] = weak_variables[--weak_count];
}

Node *objc_initWeak(Node **variable, Node *node) { return objc_storeWeak(variable, node); }
void objc_copyWeak(Node **to, Node **from) { objc_storeWeak(to, *from); }
void objc_moveWeak(Node **to, Node **from) { objc_storeWeak(to, *from); }
Node *objc_loadWeakRetained(Node **variable) { return calls++, retain(*variable); }
Node *objc_loadWeak(Node **variable) { return calls++, autorelease(retain(*variable)); }

// What counting.h declares.

int coin(void) {
  dice = dice * 6364136223846793005ULL + 1442695040888963407ULL;
  return dice >> 63;
}

Node *make(void) {
  if (node_count == CAPACITY) fail("too many objects", nodes);
  nodes[node_count] = (Node){.count = 1};
  return &nodes[node_count++];
}

Node *make_autoreleased(void) { return hand_over(make(), CALLER); }
void make_into(Node **result) { *result = autorelease(make()); }
Node *borrow(int slot) { return slots[slot]; }
void use(Node *node) { alive(node, "used after its last release"); }
void consume(Node *node) { release(node); }
long serial(Node *node) { return alive(node, "used after its last release") ? node - nodes : 0; }

void expect_alive(long serial) {
  if (serial) alive(&nodes[serial], "died before the end of its precise lifetime");
}

static Node *make_parent(void) {
  Node *parent = make();
  parent->child = make();
  return parent;
}

void churn(void) {
  for (int i = 0; i < SLOTS; i++) {
    if (slots[i] && coin()) store(&slots[i]->child, NULL);
    store(&slots[i], coin() || coin() ? make_parent() : NULL);
  }
}

// Exceptions are never caught, so C's personality, which only runs cleanups, serves for all.

_Unwind_Reason_Code __gcc_personality_v0(int, _Unwind_Action, _Unwind_Exception_Class,
                                         struct _Unwind_Exception *, struct _Unwind_Context *);

#define PERSONALITY(name)                                                                        \
  _Unwind_Reason_Code name(int version, _Unwind_Action actions, _Unwind_Exception_Class class,   \
                           struct _Unwind_Exception *exception, struct _Unwind_Context *frame) { \
    return __gcc_personality_v0(version, actions, class, exception, frame);                      \
  }

PERSONALITY(__objc_personality_v0)
PERSONALITY(__gxx_personality_v0)

static _Unwind_Reason_Code stop_at_top(int version, _Unwind_Action actions,
                                       _Unwind_Exception_Class class,
                                       struct _Unwind_Exception *exception,
                                       struct _Unwind_Context *frame, void *data) {
  if (actions & _UA_END_OF_STACK) longjmp(top, 1);
  return _URC_NO_REASON;
}

void may_throw(void) {
  static struct _Unwind_Exception exception;
  if (coin() && coin() && coin()) _Unwind_ForcedUnwind(&exception, stop_at_top, NULL);
}

// A program may have made cycles, which are no fault of the optimiser's.
static void check_for_leaks(void) {
  for (int i = 0; i < SLOTS; i++) store(&slots[i], NULL);
  for (long i = 1; i < node_count; i++)
    if (nodes[i].count > 0) store(&nodes[i].child, NULL);
  for (long i = 1; i < node_count; i++)
    if (nodes[i].count > 0) fail("leaked", &nodes[i]);
  for (long i = 0; i < weak_count; i++)
    if (weak_variables[i] != &watched) fail("a weak variable was not destroyed", nodes);
  node_count = 1;
}

static void run_once(void) {
  churn();
  if (!setjmp(top)) run();
  settle();
  while (pool_size) release(pool[--pool_size]);
  check_for_leaks();
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    dice = round;
    run_once();
  }
  printf("calls %ld pooled %ld\n", calls, pooled);
}
