"""A stand-in for the few calls that merge-on-spark makes, so that it can be tested without Spark."""

import shlex
import subprocess


class Dataset:
    def __init__(self, partitions):
        self.partitions = partitions

    def pipe(self, command, _environment, checkCode):
        def run(lines):
            text = "".join(line + "\n" for line in lines)
            done = subprocess.run(shlex.split(command), input=text, stdout=subprocess.PIPE, text=True, check=checkCode)
            return done.stdout.split("\n")[:-1]
        return Dataset([run(lines) for lines in self.partitions])

    def map(self, function):
        return Dataset([[function(item) for item in items] for items in self.partitions])

    def partitionBy(self, count, function):
        return Dataset([[pair for pair in self.toLocalIterator() if function(pair[0]) == i] for i in range(count)])

    def values(self):
        return self.map(lambda pair: pair[1])

    def toLocalIterator(self):
        return (item for items in self.partitions for item in items)


class SparkContext:
    defaultParallelism = 2

    def __init__(self, _master, _name):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def parallelize(self, items, count):
        return Dataset([items[i::count] for i in range(count)])
