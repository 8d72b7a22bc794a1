using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Meshblade.Core;
using static Program;

internal static class CoreTests
{
    private static readonly Dictionary<string, double[]> Case = Read("portable");

    internal static Dictionary<string, double[]> Read(string name) => File.ReadAllLines($"crates/meshblade-testkit/{name}.txt").Where(line => line[0] != '#')
        .Select(line => line.Split(' ')).ToDictionary(words => words[0], words => words.Skip(1).Select(word => double.Parse(word, CultureInfo.InvariantCulture)).ToArray());

    private static float[] Floats(string name) => Array.ConvertAll(Case[name], number => (float)number);

    private static VertexStream Flat(Channel channel, float[] values, int width) => VertexStream.Within(channel, values, Format.Float32, width, 0, 0);

    internal static NativeMesh Knot() => NativeMesh.Build(
        Case["uvs"].Length / 2, new[] { Flat(Channel.Position, Floats("positions"), 3), Flat(Channel.Uv, Floats("uvs"), 2) }, Array.ConvertAll(Case["indices"], number => (int)number));

    internal static void Fails(Action action, Status status, string cause)
    {
        try { action(); }
        catch (MeshbladeException error) when (error.Status == status && error.Message.Contains(cause)) { return; }
        Check(false, cause);
    }

    public static void PicksAndCutsGiveTheHashThatRustGives()
    {
        var (mesh, cutter, planes, rays, hash) = (Knot(), new Cutter(), Floats("planes"), Floats("rays"), 2166136261u);
        void Add(IEnumerable<int> words) => hash = words.Aggregate(hash, (sum, word) => (sum ^ (uint)word) * 16777619u);
        Vector3 At(float[] values, int first) => new Vector3(values[first], values[first + 1], values[first + 2]);
        for (var plane = 0; plane < planes.Length; plane += 4)
        {
            for (var ray = 0; ray < rays.Length; ray += 6)
                if (mesh.Ref.Pick(new Query(At(rays, ray), At(rays, ray + 3)), out var hit)) Add(new[] { BitConverter.SingleToInt32Bits((float)hit.Distance), hit.Triangle });
            var count = cutter.Cut(mesh, Shape.Plane(new Plane(At(planes, plane), -planes[plane + 3])));
            for (var k = 0; k < count; k++)
            {
                var (piece, sizes) = (cutter.GetPiece(k).Mesh, cutter.GetPiece(k).Mesh.Sizes());
                var (positions, uvs, indices) = (new float[3 * sizes.Vertices], new float[2 * sizes.Vertices], new int[sizes.Indices]);
                piece.Export(new[] { Flat(Channel.Position, positions, 3), Flat(Channel.Uv, uvs, 2) }, indices);
                Add(positions.Concat(uvs).Select(BitConverter.SingleToInt32Bits).Concat(indices));
                mesh = piece.Retain();
            }
        }
        Check(hash == Case["hash"][0], hash);
    }

    public static void APickAndAWarmCutMakeNoGarbage()
    {
        var (scene, cutter, knot, hits) = (new NativeScene(), new Cutter(), Knot(), 0);
        var (streams, indices, hull) = (new[] { VertexStream.Of(Channel.Position, new Vector3[5000]) }, new int[9000], new Vector3[32]);
        long Cycle()
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            scene.Insert(knot, Matrix4x4.Identity);
            hits += scene.Pick(new Query(new Vector3(0, 0, 9), -Vector3.UnitZ, radius: 3), out _) ? 1 : 0;
            scene.Plan(Shape.Plane(new Plane(1, 0.2f, 0, 0.1f)), new CutOptions { Islands = true }, cutter);
            scene.Commit(cutter);
            for (var k = 0; k < cutter.Summary.Pieces; k++, hits++)
            {
                var piece = cutter.GetPiece(k);
                piece.Mesh.Export(streams, indices);
                piece.Mesh.Hull<Vector3>(hull, indices);
                scene.Remove(piece.Object);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Cycle();
        var garbage = Enumerable.Range(0, 50).Sum(_ => Cycle());
        Check(garbage == 0 && hits >= 51 * 3, $"{garbage} bytes");
        var start = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new byte[100]);
        Check(GC.GetAllocatedBytesForCurrentThread() > start, "the counter sees nothing");
    }

    public static void StructsAreLaidOutAsTheHeaderHasThem()
    {
        var (header, checks) = (Path.GetFullPath("crates/meshblade-ffi/include/meshblade.h"), new List<string>());
        var structs = typeof(Cutter).Assembly.GetTypes().Where(candidate => candidate.Namespace == "Meshblade.Interop" && candidate.IsValueType && !candidate.IsNested).ToList();
        foreach (var type in structs)
        {
            checks.Add($"sizeof({type.Name}) == {Marshal.SizeOf(type)}");
            checks.AddRange(type.GetFields().Select(field => $"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}"));
        }
        Check(structs.Count == File.ReadAllLines(header).Count(line => line.StartsWith("typedef struct")), structs.Count);
        var compiler = Process.Start(new ProcessStartInfo("cc", "-fsyntax-only -x c -") { RedirectStandardInput = true, UseShellExecute = false });
        compiler.StandardInput.Write($"#include \"{header}\"\n" + string.Concat(checks.Select(check => $"_Static_assert({check}, \"{check}\");\n")));
        compiler.StandardInput.Close();
        compiler.WaitForExit();
        Check(compiler.ExitCode == 0);
    }

    public static void ShapesOptionsAndPosesReachTheLibrary()
    {
        var box = UnityEngine.Mesh.Box(1);
        var rig = new[] { VertexStream.Of(Channel.Joints, new float[24]), VertexStream.Of(Channel.Weights, new float[24]) };
        var (cube, cutter) = (NativeMesh.Build(24, rig.Append(VertexStream.Of(Channel.Position, box.vertices)).ToArray(), box.GetTriangles(0)), new Cutter());
        Check(cutter.Cut(cube, Shape.Planes(new Plane(1, 0, 0, 0), new Plane(0, 1, 0, 0))) == 4 && cutter.GetPiece(1).IsInFront(0) && !cutter.GetPiece(1).IsInFront(1));
        Check(cutter.Cut(cube, Shape.Plane(new Plane(1, 0, 0, 0)), new CutOptions { Keep = Side.Back, NoCap = true }) == 1 && !cutter.GetPiece(0).Mesh.IsClosed);
        Check(cutter.Cut(cube, Shape.Blade(new Vector3(0, 2, 0), new Vector3(0, 3, 0), new Vector3(0, 3, 1), new Vector3(0, 2, 1))) == 0);
        var posed = cube.Ref.Posed(new[] { Matrix4x4.CreateScale(2) * Matrix4x4.CreateTranslation(0, 5, 0) });
        Near(posed.Ref.Mass(Matrix4x4.Identity).Center.Y, 5);
        Check(posed.Ref.JointShares().SequenceEqual(new[] { 1.0 }));
        var (scene, hits) = (new NativeScene(), new List<Hit>());
        scene.Insert(posed, Matrix4x4.CreateTranslation(0, -5, 0));
        scene.PickAll(new Query(new Vector3(0.1f, 0.2f, 5), -Vector3.UnitZ), hits);
        Check(hits.Select(hit => hit.Distance).SequenceEqual(new[] { 4.0, 6.0 }));
    }

    public static void ExceptionsNameTheCause()
    {
        var (knot, cutter) = (Knot(), new Cutter());
        Fails(() => NativeMesh.Build(3, new[] { VertexStream.Of(Channel.Position, new Vector3[3]) }, new[] { 0, 1, 7 }), Status.Invalid, "names vertex 7");
        Fails(() => NativeMesh.Build(6, new[] { VertexStream.Of(Channel.Position, new Vector3[3]) }, default), Status.ShortBuffer, "needs 72");
        Fails(() => knot.Ref.Export(default, new int[3]), Status.ShortBuffer, "has 3");
        Fails(() => cutter.Cut(knot, Shape.Plane(default)), Status.Invalid, "plane");
        cutter.Cut(knot, Shape.Plane(new Plane(1, 0, 0, 0)));
        var piece = cutter.GetPiece(0).Mesh;
        cutter.Dispose();
        knot.Dispose();
        Fails(() => piece.Sizes(), Status.StaleHandle, "mesh");
        Fails(() => knot.Ref.Sizes(), Status.StaleHandle, "mesh");
    }
}
