import time
from random import Random

from jupyter_client.manager import run_kernel


def test_the_kernel_answers_cells_that_arrive_while_it_replies():
    """As they do under "Run All Cells". A kernel that overlooks one leaves the chapter waiting for ever."""
    random = Random(1)
    with run_kernel() as kernel:
        for _ in range(150):
            asked = []
            for _ in range(random.randint(2, 6)):
                asked.append(kernel.execute("pass", silent=True))
                time.sleep(random.uniform(0, 0.003))
            answered = []
            while len(answered) < len(asked):
                reply = kernel.get_shell_msg(timeout=60)
                if reply["msg_type"] == "execute_reply":
                    answered.append(reply["parent_header"]["msg_id"])
            assert answered == asked
