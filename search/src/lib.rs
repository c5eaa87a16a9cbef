//! Trebuchet's multithreaded search, generic over the evaluator.
