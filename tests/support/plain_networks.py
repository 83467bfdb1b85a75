"""The trained schemes as a user might write them from their descriptions: autograd, float32, Adam and then L-BFGS.

Nothing here comes from the references or from the checker. The finite element schemes assume a sorted interval.
"""

from dataclasses import dataclass
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import torch
from torch import nn


def tensor(values):
    return torch.tensor(np.array(values), dtype=torch.float32)


@dataclass(frozen=True)
class Plain:
    """Call it with a scheme's function below and a problem."""

    widths: tuple[int, ...] = (20, 20)
    activation: type = nn.Tanh
    adam: int = 300
    lbfgs: int = 400
    returns_loss: bool = False

    def __call__(self, scheme, problem):
        torch.manual_seed(problem.seed)
        networks = nn.ModuleList()

        def network(points, outputs=1, start=0):
            sizes, mean, spread = [points.shape[1], *self.widths], points.mean(0), points.std(0) + 1e-3
            layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), self.activation())]
            networks.append(model := nn.Sequential(*layers, nn.Linear(sizes[-1], outputs)))
            return lambda x: start + model((x - mean) / spread).squeeze(-1)

        p = SimpleNamespace(**{name: tensor(v) if np.ndim(v) else v for name, v in vars(problem).items()})
        loss, answer, *free = scheme(p, network)
        self.train(loss, [*networks.parameters(), *free])
        solution = answer(p.validation_points) | ({"loss": loss()} if self.returns_loss else {})
        return {name: values.detach().numpy() for name, values in solution.items()}

    def train(self, loss, parameters):
        def closure():
            optimiser.zero_grad()
            (value := loss()).backward()
            return value

        optimiser = torch.optim.Adam(parameters, lr=3e-3)
        for _ in range(self.adam):
            optimiser.step(closure)
        if self.lbfgs:
            optimiser = torch.optim.LBFGS(parameters, max_iter=self.lbfgs, line_search_fn="strong_wolfe")
            optimiser.step(closure)


def grad(values, x):
    return torch.autograd.grad(values.sum(), x, create_graph=True)[0]


def divergence(field, x):
    return sum(grad(field[:, i], x)[:, i] for i in range(x.shape[1]))


def leaf(points):
    return points.clone().requires_grad_()


def jet(network, points):
    """The value, the gradient and the Laplacian."""
    x = leaf(points)
    u = network(x)
    du = grad(u, x)
    return u, du, divergence(du, x)


def named(name, *derivatives):
    return dict(zip([name, f"{name}_gradient", f"{name}_laplacian"], derivatives, strict=False))


def norm2(weights, values):
    return (weights * values.reshape(len(values), -1).square().sum(1)).sum()


def pinn_diffusion(p, network):
    a_net, u_net = network(p.points, start=p.start), network(p.points)

    def loss():
        x, y = leaf(p.points), leaf(p.boundary_points)
        a, u, rim = a_net(x).clamp(p.lower, p.upper), u_net(x), u_net(y)
        du, slope = grad(u, x), grad(rim, y)
        along = slope[:, 0] * p.boundary_normals[:, 1] - slope[:, 1] * p.boundary_normals[:, 0]
        return (
            norm2(p.weights, u - p.data)
            + norm2(p.weights, du - p.data_gradient)
            + p.gamma_d * norm2(p.weights, divergence(a[:, None] * du, x) + p.source)
            + p.gamma_b * (norm2(p.boundary_weights, rim) + norm2(p.boundary_weights, along))
            + p.gamma_a * norm2(p.weights, grad(a, x))
        )

    return loss, lambda x: named("coefficient", *jet(a_net, x)[:2]) | named("state", *jet(u_net, x))


def mixed_least_squares(p, network):
    a_net, flux_net = network(p.points, start=p.start), network(p.points, p.points.shape[1])

    def fields(points):
        x = leaf(points)
        a, flux = a_net(x), flux_net(x)
        return named("coefficient", a, grad(a, x)) | {"flux": flux, "flux_divergence": divergence(flux, x)}

    def loss():
        a, da, flux, div = fields(p.points).values()
        return (
            norm2(p.weights, flux - a.clamp(p.lower, p.upper)[:, None] * p.data_gradient)
            + p.gamma_sigma * norm2(p.weights, div + p.source)
            + p.gamma_a * norm2(p.weights, da)
            + p.gamma_b * norm2(p.boundary_weights, flux_net(p.boundary_points) - p.boundary_flux)
        )

    return loss, fields


def pinn_continuation(p, network):
    u = network(p.points)

    def loss():
        equation = jet(u, p.points)[2] + p.source
        return norm2(p.data_weights, u(p.data_points) - p.data) + p.gamma * norm2(p.weights, equation)

    return loss, lambda x: named("state", *jet(u, x))


def pinn_control(p, network):
    state, costate = network(p.points), network(p.points)

    def loss():
        (u, _, laplace_u), (q, _, laplace_q) = jet(state, p.points), jet(costate, p.points)
        return (
            norm2(p.weights, laplace_u + p.source - q / p.cost)
            + p.gamma_i * norm2(p.weights, laplace_q + u - p.desired)
            + p.gamma_u * norm2(p.boundary_weights, state(p.boundary_points))
            + p.gamma_p * norm2(p.boundary_weights, costate(p.boundary_points))
        )

    return loss, lambda x: named("state", *jet(state, x)) | named("costate", *jet(costate, x))


def pinn_parabolic(p, network):
    f_net, u_net = network(p.space_points), network(p.points)
    ends = [torch.hstack([p.space_points, 0 * p.space_points + time]) for time in (0, p.final_time)]
    rules = [p.points, p.boundary_points, *ends]

    def fields(points):
        x = leaf(points)
        u = u_net(x)
        du = grad(u, x)
        u_xx, u_tt = grad(du[:, 0], x)[:, 0], grad(du[:, 1], x)[:, 1]
        higher = {"state_tt": u_tt, "state_laplacian_t": grad(u_xx, x)[:, 1]}
        return {"source": f_net(points[:, :1])} | named("state", u, du, u_xx) | higher

    def loss():
        f, u, du, u_xx, u_tt, u_xxt = (v.split(list(map(len, rules))) for v in fields(torch.vstack(rules)).values())
        r, r_t = du[0][:, 1] - u_xx[0] - f[0] * p.profile, u_tt[0] - u_xxt[0] - f[0] * p.profile_rate
        return (
            norm2(p.space_weights, u_xx[3] - p.data_laplacian)
            + p.gamma_d * (norm2(p.weights, r) + norm2(p.weights, r_t))
            + p.gamma_b * sum(norm2(p.boundary_weights, v) for v in (u[1], du[1][:, 1], u_tt[1]))
            + p.gamma_i * sum(norm2(p.space_weights, v) for v in (u[2], du[2][:, 0], u_xx[2]))
        )

    return loss, fields


def pinn_point_sources(p, network):
    v, places = network(p.points), leaf(p.guesses[0])
    strengths = leaf(torch.ones(len(places)) * -(p.boundary_weights @ p.boundary_fluxes) / len(places))

    def loss():
        y = leaf(p.boundary_points)
        u = v(y) - (y[:, None] - places).norm(dim=2).log() @ strengths / (2 * np.pi)
        return (
            norm2(p.weights, jet(v, p.points)[2])
            + p.gamma_d * norm2(p.boundary_weights, u - p.boundary_values)
            + p.gamma_b * norm2(p.boundary_weights, (grad(u, y) * p.boundary_normals).sum(1) - p.boundary_fluxes)
        )

    return loss, lambda x: named("state", *jet(v, x)) | {"strengths": strengths, "locations": places}, strengths, places


def tridiagonal(diagonal, beside):
    """From each cell's share of its two diagonal entries, and its entry beside them."""
    main = nn.functional.pad(diagonal, (0, 1)) + nn.functional.pad(diagonal, (1, 0))
    return main.diag() + beside.diag(1) + beside.diag(-1)


def interval(p):
    """The cells' lengths, the mass matrix, and the stiffness matrix for a cellwise coefficient."""
    h = p.points[:, 0].diff()
    return h, tridiagonal(h / 3, h / 6), lambda a: tridiagonal(a / h, -a / h)


def dirichlet(matrix, load):
    return nn.functional.pad(torch.linalg.solve(matrix[1:-1, 1:-1], load[1:-1]), (1, 1))


def hybrid_fem(p, network):
    (h, M, stiffness), a_net = interval(p), network(p.points, start=p.start)
    steps = torch.linspace(0, 1, 2**p.subdivisions + 1)
    nodes = (p.points[:-1] + h[:, None] * steps)[..., None]

    def loss():
        x = leaf(nodes)
        a = a_net(x)
        error = dirichlet(stiffness(torch.trapezoid(a.clamp(p.lower, p.upper), steps)), M @ p.source) - p.data
        return error @ M @ error / 2 + p.gamma / 2 * h @ torch.trapezoid(grad(a, x)[..., 0] ** 2, steps)

    return loss, lambda x: named("coefficient", *jet(a_net, x)[:2])


def berg_nystrom(p, network):
    return hybrid_fem(SimpleNamespace(**vars(p), lower=-np.inf, upper=np.inf, gamma=0), network)


def badia_martin(p, network):
    (h, M, stiffness), a_net, u_net = interval(p), network(p.points, start=p.start), network(p.points)

    def loss():
        a, u = a_net(p.points), nn.functional.pad(u_net(p.points[1:-1]), (1, 1))
        R = M @ p.source - stiffness((a[1:] + a[:-1]) / 2) @ u
        return (u - p.data) @ M @ (u - p.data) + p.gamma * R @ dirichlet(stiffness(h / h), R)

    return loss, lambda x: {"coefficient": a_net(x), "state": u_net(x)}


def mitusch(p, network):
    (h, M, stiffness), a_net = interval(p), network(tensor([[0, 0, 0], [1, 1, 1]]), start=p.start)
    centres = p.points[:-1, 0] + h / 2

    def loss():
        u, total = p.data[0], 0
        for n in range(1, len(p.data)):
            a = a_net(torch.stack([centres, 0 * centres + n * p.step, (u[1:] + u[:-1]) / 2], 1))
            u = dirichlet(M / p.step + stiffness(a), M @ (p.source[n] + u / p.step))
            total = total + p.step * (u - p.data[n]) @ M @ (u - p.data[n])
        return total

    return loss, lambda x: {"coefficient": a_net(x)}


def huang(p, network):
    cells, count = p.cells.long(), len(p.points)
    corners, C_net = p.points[cells], network(p.points, 6)
    affine = torch.cat([corners, torch.ones(len(cells), 3, 1)], 2)
    areas, hats = affine.det().abs() / 2, nn.functional.one_hot(cells, count).float()
    dx, dy, _ = (affine.inverse() @ hats).unbind(1)
    B = torch.stack([torch.hstack(pair) for pair in [(dx, 0 * dx), (0 * dy, dy), (dy, dx)]], 1)
    mass = torch.einsum("e,eim,ij,ejn->mn", areas, hats, (1 + torch.eye(3)) / 12, hats)
    dual = (mass + dx.T * areas @ dx + dy.T * areas @ dy).inverse()

    def loss():
        C = C_net(corners.mean(1))[:, [[0, 3, 4], [3, 1, 5], [4, 5, 2]]]
        R = (p.displacements @ (areas[:, None, None] * B.mT @ C @ B).sum(0) - p.loads).reshape(-1, count)
        return (R @ dual * R).sum()

    return loss, lambda x: {"tensor": C_net(x)}


def multistep_network(p, network):
    y, f_net, M = p.states, network(p.states, p.states.shape[1]), len(p.alpha) - 1
    taylor = np.vander(np.arange(p.order + 1.0), increasing=True).T
    one_sided = tensor(np.linalg.solve(taylor, np.eye(p.order + 1)[1]))

    def loss():
        f = f_net(y)
        start = [f[n] - one_sided @ y[n : n + p.order + 1] / p.step for n in range(M - int(p.beta[0] == 0))]
        rows = f.unfold(0, M + 1, 1) @ p.beta.flip(0) - y.unfold(0, M + 1, 1) @ p.alpha.flip(0) / p.step
        return norm2(1 / (len(y) - 1), torch.vstack([*start, rows]))

    return loss, lambda x: {"dynamics": f_net(x)}


def flow_network(p, network):
    f_net = network(p.windows[:, 0], p.windows.shape[2])

    def loss():
        return norm2(1 / len(p.windows), p.beta @ f_net(p.windows) - p.alpha @ p.windows / p.step)

    return loss, lambda x: {"dynamics": f_net(x)}
