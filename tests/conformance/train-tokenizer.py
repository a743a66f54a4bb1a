# tpulab: target=cpu
from tensorflow.keras.preprocessing.text import Tokenizer, text_to_word_sequence

from tensorflow import keras


sentences = ["I love my dog", "I, love my cat!", "You love my dog?", "Do you think my dog is amazing"]
tokenizer = Tokenizer(num_words=7, oov_token="<OOV>")
tokenizer.fit_on_texts(sentences)
print(tokenizer.word_index, tokenizer.document_count, tokenizer.word_counts["my"])
sequences = tokenizer.texts_to_sequences(sentences + ["my manatee"])
print(sequences, tokenizer.sequences_to_texts(sequences))
for mode in ("binary", "count", "tfidf"):
    print(tokenizer.texts_to_matrix(["my dog my cat"], mode=mode))
letters = Tokenizer(char_level=True)
letters.fit_on_texts(["Hello"])
print(letters.word_index, letters.texts_to_sequences(["hole?"]), text_to_word_sequence("One, two-three."))
