using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Meshblade.Core;
using static Program;

/// <summary>Models, tools, strokes, shatters, searches and saves, with no engine.</summary>
internal static class CoreToolTests
{
    private static NativeMesh UnitCube()
    {
        var box = UnityEngine.Mesh.Box(1);
        return NativeMesh.Build(box.vertexCount, new[] { VertexStream.Of(Channel.Position, box.vertices) }, box.GetTriangles(0));
    }

    public static void ToolsStrokesAndShattersGiveTheHashThatRustGives()
    {
        var (given, rig, cutter, hash) = (CoreTests.Read("portable-tools"), new Rig(), new Cutter(), 2166136261u);
        void Add(IEnumerable<int> words) => hash = words.Aggregate(hash, (sum, word) => (sum ^ (uint)word) * 16777619u);
        void AddNumbers(IEnumerable<float> numbers) => Add(numbers.Select(BitConverter.SingleToInt32Bits));
        void AddPoints(Vector3[] points) => AddNumbers(points.SelectMany(point => new[] { point.X, point.Y, point.Z }));
        Vector3[] Points(string name, int first = 0) => given[name].Skip(first).Select((number, k) => ((float)number, k)).GroupBy(pair => pair.k / 3, pair => pair.Item1)
            .Select(numbers => new Vector3(numbers.First(), numbers.ElementAt(1), numbers.Last())).ToArray();
        rig.AddPart(CoreTests.Knot(), rig.AddNode(-1, Matrix4x4.Identity));
        rig.AddPart(CoreTests.Knot(), rig.AddNode(0, Matrix4x4.CreateTranslation(Points("shift")[0])));
        var mesh = rig.Build(out _);
        foreach (var shape in new Shape[] { Tool.Ball((float)given["ball"][0]).At(Points("ball", 1)[0]), Shape.Stroke(Points("stroke")), Pattern.Even((int)given["cells"][0]).Seed((uint)given["cells"][1]) })
        {
            foreach (var piece in Enumerable.Range(0, cutter.Cut(mesh, shape)).Select(k => cutter.GetPiece(k).Mesh))
            {
                var (positions, indices) = (new Vector3[piece.Sizes().Vertices], new int[piece.Sizes().Indices]);
                piece.Export(new[] { VertexStream.Of(Channel.Position, positions) }, indices);
                AddPoints(positions);
                Add(indices);
            }
            AddNumbers(Enumerable.Range(0, cutter.Summary.Bonds).Select(k => (float)cutter.GetBond(k).Area));
            mesh = Saved.Restore(new Saved { Meshes = new[] { cutter.GetPiece(0).Mesh.Retain() } }.Save()).Meshes[0];
        }
        foreach (var hull in mesh.Ref.Colliders((int)given["colliders"][0])) AddPoints(hull.Points);
        var scene = new NativeScene();
        scene.Insert(mesh, Matrix4x4.Identity);
        AddNumbers(Points("points").Select(point => (float)scene.Search().SignedDistance(point)));
        Check(hash == given["hash"][0], hash);
    }

    public static void ASceneAnswersEachKindOfQuestion()
    {
        var (scene, above, down) = (new NativeScene(), 3 * Vector3.UnitY, -Vector3.UnitY);
        var (cube, beside) = (scene.Insert(UnitCube(), Matrix4x4.Identity), scene.Insert(UnitCube(), Matrix4x4.CreateTranslation(0.9f, -0.5f, 0)));
        var (search, view) = (scene.Search(), new View(Matrix4x4.CreateTranslation(0, 0, -5), Matrix4x4.CreateOrthographic(8, 8, 1, 9), new Vector2(8, 8), DepthRange.ZeroToOne));
        Check(search.Nearest(above, out var hit) && hit.Distance == 2.5 && hit.Object == cube && !search.Nearest(above, out _, 2));
        Check(search.IsInside(default) && !search.IsInside(above) && search.ObjectsTouching(cube).Single() == beside);
        Check(search.Sweep(above, above, 0.25f, down, 9, out hit) && hit.Distance == 2.25);
        Check(search.Overlapping(down / -2, down / -2, 0.1f).Length == 2 && search.Overlapping(new Vector3(-0.1f), new Vector3(0.1f), Matrix4x4.CreateTranslation(0, 0.5f, 0)).Length == 2);
        Check(search.Select(view, new[] { Vector2.Zero, new Vector2(8, 8) }).Select(found => found.Object).Distinct().Count() == 2);
        Check(scene.PickBatch(new[] { new Query(above, -down), new Query(above, down) }) is var hits && hits[0] == null && hits[1].Value.Distance == 2.5);
        var restored = Saved.Restore(new Saved { Scene = scene }.Save()).Scene;
        Check(restored.Objects().Length == 2 && restored.GetTransform(beside).M41 == 0.9f);
        CoreTests.Fails(() => Saved.Restore(new byte[] { 1, 2, 3 }), Status.Invalid, "");
    }

    public static void EachToolTakesItsOwnVolume()
    {
        var (cutter, turned) = (new Cutter(), Matrix4x4.CreateRotationX(1) * Matrix4x4.CreateScale(0.5f));
        double Taken(Shape shape) => Enumerable.Range(0, cutter.Cut(UnitCube(), shape, new CutOptions { Keep = Side.Back })).Sum(k => cutter.GetPiece(k).Mass.Volume);
        Near(Taken(Tool.FromMesh(UnitCube()).Placed(turned)), 0.125);
        Near(Taken(Tool.Cuboid(new Vector3(0.1f, 0.2f, 0.5f)).At(default)), 0.01);
        Near(Taken(Tool.Cylinder(0.1f, 0.6f).At(default)), 3 * Taken(Tool.Cone(0.1f, 0.6f).At(default)));
        Check(cutter.Cut(UnitCube(), Shape.Seeds(Vector3.UnitX, -Vector3.UnitX)) == 2 && cutter.GetPiece(1).Cell == 1);
        Near(cutter.GetBond(0).Area, 1);
    }
}
