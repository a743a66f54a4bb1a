# tpulab: target=cpu
import tensorflow as tf

text = tf.constant(["Gray wolf", " Quick  brown fox! "])
print(tf.strings.lower(text), tf.strings.upper(text), tf.strings.strip(text), tf.strings.length(text))
print(tf.strings.split(text), tf.strings.split("a,b,,c", ","), tf.strings.split("a b c", maxsplit=1))
print(tf.strings.split(text).to_tensor(), tf.strings.bytes_split("Duck"))
print(tf.strings.join(["a", text], separator="-"), tf.constant("a") + "b", text == "Gray wolf")
print(tf.strings.reduce_join([["a", "b"], ["c", "d"]], axis=-1, separator=" "), tf.strings.reduce_join(tf.strings.split(text), axis=-1))
print(tf.strings.regex_replace(text, "[^a-z ]", ""), tf.strings.regex_replace("ab", "(a)(b)", r"\2 \1"), tf.strings.regex_full_match(text, "G.*"))
print(tf.strings.substr(text, 1, 3), tf.strings.substr("hello", -3, 2))
print(tf.strings.as_string([1, 20]), tf.as_string(3.14159, precision=2), tf.strings.as_string([0.5]), tf.as_string(7, width=3, fill="0"))
print(tf.strings.to_number(tf.strings.split("1 10 100")), tf.strings.to_number("7", tf.int32))
word = tf.constant("café")
print(word, tf.strings.length(word, unit="UTF8_CHAR"), tf.strings.unicode_split(word, "UTF-8"), word.numpy().decode())
print(tf.strings.unicode_decode(word, "UTF-8"), tf.strings.unicode_encode([99, 233], "UTF-8"))
print(tf.strings.ngrams(["a", "b", "c"], 2), tf.strings.format("x is {}", tf.range(3)), tf.compat.as_str(b"a"), tf.compat.as_bytes("a"))
print(tf.strings.to_hash_bucket_fast(["Hello", "TensorFlow", "2.x", "a rather longer string of words", ""], 1000))
