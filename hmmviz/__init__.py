"""Hidden Markov models and Markov chains, by name. Importing this loads neither Streamlit nor plotly."""

from hmmviz.algorithms.decoding import BestPath, viterbi, viterbi_paths
from hmmviz.algorithms.learning import Training, baum_welch, count_labelled, estimate_chain, viterbi_training
from hmmviz.algorithms.long_run import LongRun, long_run, n_step_matrix, state_forecast
from hmmviz.algorithms.paths import Path, best_paths, path_probability
from hmmviz.algorithms.sampling import Sample, sample
from hmmviz.algorithms.smoothing import Posterior, posterior, posteriors
from hmmviz.algorithms.trellis import Trellis, backward, forward, log_likelihoods
from hmmviz.examples import EXAMPLES, example
from hmmviz.files.matrix import Matrix, read_matrix
from hmmviz.files.model_file import load_model, save_model
from hmmviz.files.sequences import read_sequences
from hmmviz.model.errors import ImpossibleSequence, ModelError
from hmmviz.model.models import HMM, MarkovChain
from hmmviz.teaching.marking import Marking, check_work

__all__ = [
    "EXAMPLES", "HMM", "BestPath", "ImpossibleSequence", "LongRun", "Marking", "MarkovChain", "Matrix", "ModelError",
    "Path", "Posterior", "Sample", "Training", "Trellis", "backward", "baum_welch", "best_paths", "check_work",
    "count_labelled", "estimate_chain", "example", "forward", "load_model", "log_likelihoods", "long_run",
    "n_step_matrix", "path_probability", "posterior", "posteriors", "read_matrix", "read_sequences", "sample",
    "save_model", "state_forecast", "viterbi", "viterbi_paths", "viterbi_training",
]  # fmt: skip
