function multistep_octave(problem_file, solution_file)
% `multistep` in Octave. From this folder:
%
%   ratecheck check multistep --command "octave-cli --eval \"multistep_octave('{problem}', '{solution}')\""

problem = jsondecode(fileread(problem_file));
y = problem.states;
h = problem.step;
p = problem.order;
M = numel(problem.alpha) - 1;
shift = problem.beta(1) == 0;  % an explicit method determines f one step behind
beta = problem.beta(1 + shift:end);
f = zeros(size(y, 1) - shift, size(y, 2));

% (4.15): one-sided differences of order p
gamma = [-sum(1 ./ (1:p)), (-1) .^ (0:p - 1) .* bincoeff(p, 1:p) ./ (1:p)];
for n = 1:M - shift
  f(n, :) = gamma * y(n:n + p, :) / h;
end

% (4.13)
for n = M + 1:size(y, 1)
  k = n - shift;
  known = reshape(beta(2:end), 1, []) * f(k - 1:-1:n - M, :);
  f(k, :) = (problem.alpha' * y(n:-1:n - M, :) / h - known) / beta(1);
end

rows = sprintf(['[' repmat('%.17g,', 1, size(f, 2) - 1) '%.17g],'], f');
file = fopen(solution_file, 'w');
fprintf(file, '{"problem_id": "%s", "dynamics": [%s]}\n', problem.problem_id, rows(1:end - 1));
fclose(file);
end
