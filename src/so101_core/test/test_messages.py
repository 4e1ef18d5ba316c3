import pickle
from multiprocessing import Pipe

import numpy as np
import pytest

from so101_core import messages


def test_fields_and_arrays_arrive_as_they_were():
    one, other = Pipe()
    picture = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)[:, ::-1]
    messages.send(one, {"task": "Würfel"}, {"0/wrist": picture})
    fields, arrays = messages.receive(other)
    assert fields["task"] == "Würfel"
    assert np.array_equal(arrays["0/wrist"], picture)


def test_a_pickle_is_not_loaded(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "touched").touch, ()

    one, other = Pipe()
    one.send_bytes(pickle.dumps(Touch()))
    with pytest.raises(ConnectionError, match="protocol"):
        messages.receive(other)
    assert not (tmp_path / "touched").exists()
