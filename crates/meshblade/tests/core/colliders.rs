//! Convex hulls that cover a piece.
