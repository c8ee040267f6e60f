int far(int);

static int square(int x) { return x * x; }

static inline int sum(const int* p, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += square(p[i]);
  return total;
}

int work(int* p, int n) {
  int total = sum(p, n);
  for (int i = 0; i < n; i++) total += far(p[i]);
  for (int i = 1; i < n; i++) p[i] += p[i - 1] / 3;
  return total;
}

void copy(float* to, const float* from, int n) {
  for (int i = 0; i < n; i++) to[i] += from[i];
}
