// A workload for Eigen: small fixed-size geometry, a dense factorization and a sparse iteration.
#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <Eigen/SparseCore>
#include <cstdio>
#include <vector>

namespace {

double rotate(int round) {
  Eigen::Vector3d point(1, round, 3);
  const Eigen::Quaterniond turn(Eigen::AngleAxisd(0.01 * round, point.normalized()));
  for (int i = 0; i < 100; ++i)
    point = turn * point.cross(Eigen::Vector3d::UnitX()) + Eigen::Vector3d::Ones();
  return point.norm();
}

double factor(int size) {
  const Eigen::MatrixXd samples = Eigen::MatrixXd::NullaryExpr(
      size, size, [](Eigen::Index i, Eigen::Index j) { return double(i * 7 + j * j % 5); });
  Eigen::MatrixXd gram = samples.transpose() * samples;
  gram.diagonal().array() += 1;
  const Eigen::VectorXd solution = gram.llt().solve(Eigen::VectorXd::Ones(size));
  return solution.cwiseAbs().maxCoeff() + gram.colwise().sum().minCoeff();
}

double iterate(int size) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < 5 * size; ++i)
    entries.emplace_back(i % size, i * 37 % 101 % size, 1 + i % 3);
  Eigen::SparseMatrix<double> links(size, size);
  links.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseMatrix<double> both = links + Eigen::SparseMatrix<double>(links.transpose());
  Eigen::VectorXd ranks = Eigen::VectorXd::Ones(size);
  for (int i = 0; i < 5; ++i)
    ranks = (both * ranks).normalized();
  return ranks.sum();
}

}  // namespace

int main() {
  double total = 0;
  for (int round = 1; round <= 300; ++round)
    total += rotate(round) + factor(4 + round % 17) + iterate(40 + round % 50);
  std::printf("%g\n", total);
}
