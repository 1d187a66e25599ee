"""The systems of Yu et al. (2016) and Tsunoo et al. (2017). Only `training` and `experiments` need extras."""
