# tpulab: target=cpu
import tensorflow as tf


@tf.function
def sum_even_until(items, limit):
    total = 0
    for item in items:
        if item % 2 == 1:
            continue
        if total + item > limit:
            break
        total += item
    return total


@tf.function
def count_primes(n):
    count = 0
    for candidate in tf.range(2, n):
        is_prime = True
        divisor = 2
        while divisor * divisor <= candidate:
            if candidate % divisor == 0:
                is_prime = False
                break
            divisor += 1
        if is_prime:
            count += 1
    return count


@tf.function
def skip_negative(x):
    total = tf.constant(0.0)
    for i in range(3):
        if x[i] < 0:
            continue
        total += x[i]
    return total


print(sum_even_until(tf.constant([2, 3, 4, 5, 6, 8]), 13))
print(count_primes(tf.constant(20)))
print(skip_negative(tf.constant([1.0, -2.0, 4.0])))
