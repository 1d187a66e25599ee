"""The shared training loop, on problems small enough to work out by hand."""

import pytest

from storyseg.errors import ModelError

torch = pytest.importorskip("torch")

from storyseg.training.loop import Loop  # noqa: E402


def sloped(slope=1.0, **options):
    """A loop over one weight, from 0, whose loss has a constant gradient. The learning rate is 1."""
    network = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(network.weight)
    optimiser = torch.optim.SGD(network.parameters(), 1.0)
    return Loop(network, lambda batch: slope * network.weight.sum(), [optimiser], **options)


def test_steps_follow_the_schedule_and_are_clipped():
    loop = sloped(slope=10.0, clip=2.0)
    loop.schedules = [torch.optim.lr_scheduler.LambdaLR(loop.optimisers[0], lambda step: 0.5**step)]
    loop.run_steps(3, save_every=2)
    assert loop.network.weight.item() == pytest.approx(-2 * (1 + 0.5 + 0.25))
    assert not loop.network.training


def test_epochs_halve_the_rate_stop_early_and_keep_the_best():
    loop, losses, weights = sloped(), iter([5, 6, 4, 4.5, 4.2, 0]), []

    def dev_loss():
        weights.append(loop.network.weight.item())
        return next(losses)

    loop.run_epochs(lambda epoch: [None], dev_loss, epochs=9, patience=2)
    assert weights == [-1, -2, -2.5, -3, -3.25]
    assert loop.network.weight.item() == -2.5


def test_a_loss_that_is_not_a_number_is_an_error_and_is_not_saved(tmp_path):
    with pytest.raises(ModelError, match="diverged"):
        sloped(float("nan"), checkpoint=tmp_path / "state").run_steps(2)
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize("bfloat16", [False, True])
def test_the_loss_is_worked_out_in_the_precision_asked_for(bfloat16):
    loop, seen = sloped(bfloat16=bfloat16), []
    loop.loss = lambda step: seen.append(loop.network(torch.ones(1))) or seen[-1].sum()
    loop.run_steps(1)
    assert seen[0].dtype == (torch.bfloat16 if bfloat16 else torch.float32)


@pytest.mark.parametrize("by_epochs", [False, True])
def test_a_killed_run_ends_where_an_unbroken_one_does(tmp_path, by_epochs):
    def run(checkpoint, killed_at=None):
        torch.manual_seed(0)
        network, taken = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(8, 1)), []

        def loss(step):
            if step == killed_at:
                raise KeyboardInterrupt
            taken.append(step)
            return (network(torch.ones(8)) - step).square().sum()

        optimiser = torch.optim.Adam(network.parameters(), 0.1)
        loop = Loop(network, loss, [optimiser], checkpoint=tmp_path / checkpoint)
        if by_epochs:
            distance = lambda: abs(network(torch.ones(8)).item() - 50)  # noqa: E731
            loop.run_epochs(lambda epoch: range(3 * epoch, 3 * epoch + 3), distance, 3, 3, decay=0.5)
        else:
            loop.schedules = [torch.optim.lr_scheduler.ExponentialLR(optimiser, 0.9)]
            loop.run_steps(9, save_every=3)
        return network[1].weight.tolist(), taken

    with pytest.raises(KeyboardInterrupt):
        run("broken", killed_at=7)
    assert run("broken") == (run("whole")[0], [6, 7, 8])
