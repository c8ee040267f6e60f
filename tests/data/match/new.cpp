// old.cpp is this program before an upgrade.
namespace lib::v2 {

inline int weigh(int n) {
  // Two lines that were not here
  // push the body down.
  if (n % 3 == 0)
    return n / 3;
  return n * 5 + 1;
}

inline int checked(int n) {
  const int weight = weigh(n);
  return weight & 0xffff;
}

template <typename T>
__attribute__((noinline)) T total(T limit, bool) {
  T sum = 0;

  for (T i = 0; i < limit; ++i)
    sum += checked(static_cast<int>(i));
  return sum;
}

}  // namespace lib::v2

int main(int argc, char**) {
  long large = lib::v2::total<long>(argc * 9000, true);
  int small = lib::v2::total<int>(argc * 1000, true);
  return small == large;
}
