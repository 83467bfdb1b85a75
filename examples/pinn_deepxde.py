"""`pinn_diffusion` in DeepXDE, trained by Adam and then L-BFGS. From the root of a checkout:

ratecheck check pinn_diffusion --python examples/pinn_deepxde.py:solve
"""

import os

os.environ["DDE_BACKEND"] = "pytorch"

import deepxde as dde
import numpy as np
import torch

dde.config.set_default_float("float64")


def derivatives(x, y):
    """The coefficient and the state, in the order of the solution's fields."""
    axes = range(x.shape[1])
    da, du = (torch.hstack([dde.grad.jacobian(y, x, i=output, j=j) for j in axes]) for output in (0, 1))
    laplacian = sum(dde.grad.hessian(y, x, component=1, i=j, j=j) for j in axes)
    return y[:, :1], da, y[:, 1:], du, laplacian


def build(problem):
    def columns(values):
        return torch.as_tensor(values).reshape(len(values), -1)

    def squared(weights, gamma, residuals):
        """DeepXDE takes the mean square of each term."""
        return torch.sqrt(gamma * columns(weights) * residuals.numel()) * residuals

    def terms(x, y):
        inside, w, normals = len(problem.points), problem.weights, columns(problem.boundary_normals)
        fields = derivatives(x, y)
        (raw, da, u, du, laplacian), (_, _, rim, slope, _) = [f[:inside] for f in fields], [f[inside:] for f in fields]
        a = raw.clamp(problem.lower, problem.upper)
        da = da * (a == raw)
        equation = (da * du).sum(dim=1, keepdim=True) + a * laplacian + columns(problem.source)
        tangential = slope - normals * (slope * normals).sum(dim=1, keepdim=True)
        return [
            squared(w, 1, torch.hstack([u - columns(problem.data), du - columns(problem.data_gradient)])),
            squared(w, problem.gamma_d, equation),
            squared(problem.boundary_weights, problem.gamma_b, torch.hstack([rim, tangential])),
            squared(w, problem.gamma_a, da),
        ]

    dde.config.set_random_seed(problem.seed)
    points = np.vstack([problem.points, problem.boundary_points])
    data = dde.data.PDE(dde.geometry.PointCloud(points), terms, [], anchors=points)
    widths = [points.shape[1], *([int(width)] * 2 for width in problem.hidden), 2]
    net = dde.nn.PFNN(widths, "tanh", "Glorot normal")
    net.apply_feature_transform(lambda x: 4 * (x - torch.as_tensor(problem.points.mean(axis=0))))
    net.apply_output_transform(lambda _, y: y + torch.tensor([problem.start, 0.0]))
    return dde.Model(data, net)


def train(model, adam=300, lbfgs=900, callbacks=None):
    model.compile("adam", lr=1e-3, verbose=0)
    model.train(iterations=adam, verbose=0, callbacks=callbacks)
    dde.optimizers.set_LBFGS_options(maxiter=lbfgs)
    dde.optimizers.LBFGS_options |= {"iter_per_step": 100, "fun_per_step": 125}  # between callbacks
    model.compile("L-BFGS", loss_weights=[1e6] * 4, verbose=0)  # PyTorch's L-BFGS has absolute thresholds
    model.train(verbose=0, callbacks=callbacks)


def solve(problem):
    model = build(problem)
    train(model)
    names = ["coefficient", "coefficient_gradient", "state", "state_gradient", "state_laplacian"]
    solution = dict(zip(names, model.predict(problem.validation_points, operator=derivatives), strict=True))
    terms = model.predict(model.data.train_x, operator=model.data.pde)
    return solution | {"loss": sum(np.mean(term**2) for term in terms)}
