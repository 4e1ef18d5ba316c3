string family
int32 id
int32 hamming
float32 goodness
float32 decision_margin
Point centre
# Bottom-left, bottom-right, top-right and top-left of the upright tag.
Point[4] corners
# Row by row.
float64[9] homography
