# tpulab: target=cpu
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import make_pipeline
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import LabelBinarizer, LabelEncoder, OneHotEncoder, OrdinalEncoder, StandardScaler

df = pd.DataFrame({"pet": ["dog", "cat", "dog", "fish"], "age": [1.0, None, 3.0, 8.0], "legs": [4, 4, 4, 0]})
encoder = LabelEncoder()
codes = encoder.fit_transform(df["pet"])
print(codes, codes.dtype, repr(encoder.classes_), encoder.inverse_transform([2, 0]))
print(repr(LabelEncoder().fit(["b", "a"]).classes_), LabelBinarizer().fit_transform(df["pet"]))
onehot = OneHotEncoder(sparse_output=False, handle_unknown="ignore").fit(df[["pet", "legs"]])
print(onehot.categories_, onehot.get_feature_names_out())
print(onehot.transform(pd.DataFrame({"pet": ["cow"], "legs": [4]})))
print(OneHotEncoder().fit_transform(codes.reshape(-1, 1)).toarray(), OrdinalEncoder().fit_transform(df[["pet"]]).ravel())
both = ColumnTransformer([("num", make_pipeline(SimpleImputer(), StandardScaler()), ["age"]), ("cat", OneHotEncoder(), ["pet"])], remainder="passthrough")
print(both.fit_transform(df), both.get_feature_names_out())
try:
    encoder.transform(["cow"])
except ValueError as e:
    print(e)
