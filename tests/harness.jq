def near($want; $within): . != null and ((. - $want) | fabs) <= $within;
def about($want; $part): near($want; $want * $part);
def level1: [.retiring, .bad_speculation, .frontend_bound, .backend_bound];

# Level 1 is within $points of the percentages in $want.
def mix($want; $points): level1 as $got | all(range(4); . as $i | $got[$i] | near($want[$i] / 100; $points / 100));

# The rounding error is unknown, or it covers the distance to $want, less $slack points.
def honest($want; $slack): .rounding_error == null or mix($want; .rounding_error * 100 + $slack);

def named($name): map(select(.name == $name)) | if length == 1 then .[0] else {} end;
