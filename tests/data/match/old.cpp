// new.cpp is this program after an upgrade.
namespace lib::v1 {

inline int weigh(int n) {
  if (n % 3 == 0)
    return n / 3;
  return n * 5 + 1;
}

template <typename T>
__attribute__((noinline)) T total(T limit) {
  T sum = 0;
  for (T i = 0; i < limit; ++i)
    sum += weigh(static_cast<int>(i));
  return sum;
}

}  // namespace lib::v1

int main(int argc, char**) {
  int small = lib::v1::total<int>(argc * 1000);
  long large = lib::v1::total<long>(argc * 9000);
  return small == large;
}
