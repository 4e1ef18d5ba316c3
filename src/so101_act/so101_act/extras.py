"""What training needs beyond the usual dependencies."""

from so101_core.errors import BadInputError


def torch_missing() -> BadInputError:
    return BadInputError(
        "Training needs torch.",
        "Run it through ./so101 in a checkout, or install the extra there: pip install '.[train]'.",
    )
