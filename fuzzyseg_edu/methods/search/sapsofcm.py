"""SAPSOFCM: PSOFCM's iteration, at a temperature that falls from stage to stage."""

from dataclasses import dataclass
from typing import Annotated

from ...core import Samples, State
from ...inputs import Flag, Positive, at_most
from ...inputs.options import Temperature
from .psofcm import psofcm

PAPER_TEMPERATURE = 5000.0


@dataclass(frozen=True, kw_only=True)
class sapsofcm(psofcm):
    """SAPSOFCM: :class:`psofcm`, in which a move uphill is made only with the chance exp(−Δ/T).

    At equal cost we have not found it better than ``psofcm``, or either better than ``fcm``.
    The other arguments are those of :class:`psofcm`, except that ``stall`` ends only the stage.

    Args:
        temperature: The first stage's T, in the input's units squared. By default it is the data's
            variance. At 0 no move goes uphill, and at infinity all do.
        cooling: The factor, between 0 and 1, by which T falls after each stage.
        summed: Measure Δ in the objective summed over the samples, and not per sample. The default
            temperature is then the paper's 5000, which is nearly frozen for an 8-bit image.
    """

    temperature: Temperature = None
    cooling: Annotated[Positive, at_most(1, strict=True)] = 0.9
    summed: Flag = False

    def schedule(self, samples: Samples) -> tuple[float, float]:
        usual = PAPER_TEMPERATURE if self.summed else samples.radius**2
        T = usual if self.temperature is None else self.temperature
        return T / samples.w.sum() if self.summed else T, self.cooling

    def stopping_rule(self, before: State, after: State, tol: float) -> None:
        """A stall ends only the stage."""
