// Two modules in one file. The one built with -DSTRICT sees other bodies of most inline functions.
extern volatile int ledger;
void book(int n);
void say(const char* text);

#ifdef STRICT
#define IF_STRICT(strict, lax) strict
#else
#define IF_STRICT(strict, lax) lax
#endif

// Too much for the early inliner.
#define TEN(step) step, step, step, step, step, step, step, step, step, step
#define BULK TEN((TEN(ledger = 1)))

struct Basket {
  int items[4];
};

inline int branches(int n) {
  BULK;
  if (n > 6)
    book(0);
  IF_STRICT(if (n % 2 == 1) book(n), );
  return n;
}

inline void calls(int n) { IF_STRICT(book(n), say("lax")); }
inline int constant(int n) { return n + IF_STRICT(1, 2); }
inline void text() { say(IF_STRICT("strict", "lax")); }

inline int alike(const Basket& IF_STRICT(basket, cart), int n) {
  BULK;
  say("alike");
  return IF_STRICT(basket, cart).items[n % 4];
}

static int own(int n) { return IF_STRICT(n, -n); }

int checkout(int n);

int IF_STRICT(checkout, browse)(int n) {
  calls(n);
  text();
  return branches(n) + constant(n) + alike({}, n) + own(n);
}

#ifndef STRICT
extern "C" int serve(int n) { return browse(n) + checkout(n); }
#endif
