"""Two ways to ask whether anyone's vectors are built from parts: TPDNs and tree reconstruction error."""

from paradox.representations.reconstruction import TRE, tre
from paradox.representations.tpdn import TPDN, fit_tpdn

__all__ = ["TPDN", "TRE", "fit_tpdn", "tre"]
